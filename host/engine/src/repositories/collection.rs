//! Opens, indexes, lists and removes repositories.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use inquest_corpus::Origin;
use inquest_git::Limits;
use inquest_store::Repository;
use inquest_vectors::Filled;

use super::embedding::{Embedding, Threads};
use super::files::Files;
use super::handles::Handles;
use super::leases::Leases;
use super::moved::{has_moved, is_gone};
use super::open::OpenRepository;
use super::opening::{Opening, was_removed};
use super::register::Register;
use super::status::Status;
use super::target::Target;
use super::vector_queue::VectorQueue;
use crate::components::Components;
use crate::database::store_error;
use crate::event::Events;
use crate::queue::JobQueue;
use crate::settings::Settings;
use crate::threads::blocking;

/// How long a removal waits for work on the repository to notice it.
const REMOVAL_WAIT: Duration = Duration::from_secs(10);

pub struct RefreshLoad {
    /// The repositories that are being checked or refreshed for requests.
    pub running: usize,
    /// The requests that wait for those.
    pub waiting: usize,
}

pub struct Repositories {
    settings: Arc<Settings>,
    jobs: Arc<JobQueue>,
    leases: Arc<Leases>,
    embedding: Embedding,
    pub(crate) register: Arc<Register>,
    pub(crate) handles: Handles,
    pub(crate) vector_queue: Arc<VectorQueue>,
}

impl Repositories {
    pub(crate) fn new(
        settings: Arc<Settings>,
        components: Arc<Components>,
        register: Arc<Register>,
        jobs: Arc<JobQueue>,
        leases: Arc<Leases>,
    ) -> Self {
        Self {
            handles: Handles::new(settings.clone(), components),
            embedding: Embedding::new(settings.clone(), register.database.store.clone()),
            vector_queue: Arc::default(),
            settings,
            jobs,
            leases,
            register,
        }
    }

    /// Makes a repository ready for a question: a folder is brought up to date, and a URL is cloned once.
    /// While it waits it holds no thread, so a slow repository delays only those who ask about it.
    pub async fn open(&self, spec: Option<&str>, origin: Origin, events: &Events) -> Result<OpenRepository> {
        let mut target = self.register.identify(spec, origin).await?;
        self.register.ensure_within_reach(&target.repository)?;
        self.succeed_gone_folder(&mut target, None).await?;
        let opening = Opening {
            handle: self.handles.get(&target.repository),
            register: self.register.clone(),
            jobs: self.jobs.clone(),
            vector_queue: self.vector_queue.clone(),
            limits: (origin == Origin::Network).then(|| self.clone_limits()),
            events: events.clone(),
            target,
            origin,
        };
        opening.run().await
    }

    /// Indexes a repository's text and commits, after fetching it if it is a clone, and registers it.
    pub async fn index(
        &self,
        spec: Option<&str>,
        name: Option<&str>,
        events: &Events,
    ) -> Result<OpenRepository> {
        let mut target = self.register.identify(spec, Origin::Terminal).await?;
        self.register.ensure_within_reach(&target.repository)?;
        self.register.database.store.check().await?;
        self.succeed_gone_folder(&mut target, name).await?;
        if let Some(name) = name {
            target.choose_name(Some(name), &self.register.read().await?.repositories)?;
        }
        let handle = self.handles.get(&target.repository);
        let lock = handle.files.lock().await?;
        let (mut opened, lock) =
            handle.clone().fetch_and_index(target.clone(), None, None, lock, events.clone()).await?;
        self.register.add(&target, &mut opened.repository, name).await?;
        drop(lock);
        handle.index_history().await?;
        opened.notes.extend(target.note);
        Ok(opened)
    }

    /// Gives a folder the name, index and vectors of one that has gone: the one called `name`, or else the one that
    /// it was moved from.
    async fn succeed_gone_folder(&self, target: &mut Target, name: Option<&str>) -> Result<()> {
        if target.repository.is_remote || (target.registered && name.is_none()) {
            return Ok(());
        }
        let entries = self.register.recent().await?;
        if entries.outage.is_some() {
            return Ok(());
        }
        let others = entries.repositories.iter().filter(|known| {
            known.host == target.repository.host
                && !known.is(&target.repository)
                && name.is_none_or(|name| known.name == name)
        });
        let others: Vec<_> = others.map(|known| (known.clone(), self.files_of(known))).collect();
        let new_files = self.files_of(&target.repository);
        let is_named = name.is_some();
        let find = move || {
            Ok(others
                .into_iter()
                .find(|(known, files)| is_gone(known) && (is_named || has_moved(files, &new_files))))
        };
        let Some((gone, files)) = blocking(find).await? else { return Ok(()) };

        self.register.remove(&gone).await?;
        self.leases.release(&gone.name);
        self.handles.close(&gone);
        let new_files = self.files_of(&target.repository);
        let _lock = tokio::time::timeout(REMOVAL_WAIT, files.lock()).await;
        blocking(move || files.move_to(&new_files)).await?;
        target.note = Some(format!(
            "`{}` was at {}, which is gone, and now means this folder",
            gone.name, gone.location
        ));
        target.repository.name = gone.name;
        Ok(())
    }

    /// Embeds the chunks that have no vector yet, downloading the model if need be. `None` if vectors are
    /// turned off. Dropping the future saves what is done.
    pub async fn fill_vectors(&self, opened: OpenRepository, events: &Events) -> Result<Option<Filled>> {
        self.fill_vectors_on(Threads::All, opened, events).await
    }

    pub(crate) async fn fill_vectors_on(
        &self,
        threads: Threads,
        opened: OpenRepository,
        events: &Events,
    ) -> Result<Option<Filled>> {
        let handle = self.handles.get(&opened.repository);
        let filling = self.embedding.fill(opened, handle.files.vectors_dir(), threads, events.clone());
        handle.removed.run_until_cancelled(filling).await.unwrap_or_else(|| Err(was_removed()))
    }

    pub async fn list(&self) -> Result<Vec<Status>> {
        let entries = self.register.read().await?;
        if let Some(outage) = entries.outage.filter(|_| entries.repositories.is_empty()) {
            return Err(store_error(outage));
        }
        let mut all = Vec::new();
        for repository in entries.repositories {
            all.push(self.status_of(repository).await?);
        }
        Ok(all)
    }

    pub async fn status(&self, spec: Option<&str>, origin: Origin) -> Result<Status> {
        self.status_of(self.registered(spec, origin).await?).await
    }

    async fn status_of(&self, repository: Repository) -> Result<Status> {
        if let Err(out_of_reach) = self.register.ensure_within_reach(&repository) {
            return Ok(Status::with_problem(repository, out_of_reach.message));
        }
        let handle = self.handles.get(&repository);
        blocking(move || Ok(Status::read(repository, &handle))).await
    }

    /// Deletes its index, its vectors and its clone. A folder of the user's is never touched.
    pub async fn remove(&self, spec: &str, origin: Origin) -> Result<Repository> {
        // What a name stands for must be read anew, before anything is deleted by it.
        self.register.read().await?;
        let repository = self.registered(Some(spec), origin).await?;
        self.register.remove(&repository).await?;
        self.leases.release(&repository.name);
        // This host may have a folder of its own at the path of another's.
        if self.register.ensure_within_reach(&repository).is_ok() {
            self.handles.close(&repository);
            let files = self.files_of(&repository);
            let _lock = tokio::time::timeout(REMOVAL_WAIT, files.lock()).await;
            blocking(move || files.delete()).await?;
        }
        Ok(repository)
    }

    /// Deletes this host's files of a repository that the register lacks. False if they are in use.
    pub(crate) async fn discard_if_unregistered(&self, repository: &Repository) -> Result<bool> {
        let files = self.files_of(repository);
        let Some(_lock) = files.try_lock()? else { return Ok(false) };
        let registered = self.register.database.store.repositories().await?;
        if !registered.iter().any(|known| known.is(repository)) {
            self.handles.close(repository);
            blocking(move || files.delete()).await?;
        }
        Ok(true)
    }

    pub fn refreshes(&self) -> RefreshLoad {
        let handles = self.handles.all();
        let running = handles.iter().filter(|handle| handle.freshness.running_since().is_some()).count();
        RefreshLoad { running, waiting: handles.iter().map(|handle| handle.freshness.waiting()).sum() }
    }

    /// Lets go of the repositories and snapshots that nobody has used for a while.
    pub(crate) fn close_idle(&self) {
        self.leases.release_idle();
        self.handles.close_idle();
    }

    pub(crate) fn vectors_are_enabled(&self) -> bool {
        self.settings.embeddings.is_some()
    }

    pub(crate) fn files_of(&self, repository: &Repository) -> Files {
        Files::of(repository, &self.settings.home)
    }

    pub(crate) fn clone_limits(&self) -> Limits {
        let storage = &self.settings.storage;
        Limits { time: storage.clone_time, megabytes: storage.clone_megabytes.into() }
    }

    async fn registered(&self, spec: Option<&str>, origin: Origin) -> Result<Repository> {
        let Target { repository, registered, .. } = self.register.identify(spec, origin).await?;
        ensure!(registered, "{} has not been indexed; run `inquest index` on it first", repository.location);
        Ok(repository)
    }
}
