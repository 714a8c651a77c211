//! Fills in vectors behind the questions: one repository at a time, on one thread.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use inquest_store::Repository;

use super::{State, StopOnDrop, TICK, Trouble, held};
use crate::{Engine, Event, Events, Fault};

const AFTER_FAILURE: Duration = Duration::from_secs(60);
/// For when another host is at it, or the database or the latest commit is not there yet.
const SOON: Duration = Duration::from_secs(2);

impl State {
    pub fn needs_vectors(&self, name: &str, after: Duration) {
        let due = Instant::now() + after;
        held(&self.unfilled).entry(name.to_owned()).and_modify(|when| *when = due.min(*when)).or_insert(due);
    }

    pub fn stop_vectors_of(&self, repository: &Repository) {
        if let Some((_, stop)) = held(&self.filling).as_ref().filter(|(filled, _)| filled.is(repository)) {
            stop.store(true, Ordering::Relaxed);
        }
    }

    fn next_unfilled(&self) -> Option<String> {
        let mut unfilled = held(&self.unfilled);
        let (name, _) =
            unfilled.iter().filter(|(_, due)| **due <= Instant::now()).min_by_key(|(_, due)| **due)?;
        let name = name.clone();
        unfilled.remove(&name).map(|_| name)
    }
}

impl Engine {
    pub(super) async fn fill_behind(&self, trouble: &Trouble) {
        if self.settings().embeddings.is_none() {
            return;
        }
        let state = &self.0.jobs;
        loop {
            let Some(name) = state.next_unfilled() else {
                tokio::time::sleep(TICK).await;
                continue;
            };
            let Err(error) = self.fill_registered(&name).await else { continue };
            match error.downcast_ref() {
                Some(Fault::NotFound(_)) => {}
                Some(Fault::Busy(_)) => state.needs_vectors(&name, SOON),
                _ if self.0.store.check().await.is_err() => state.needs_vectors(&name, SOON),
                _ => {
                    state.needs_vectors(&name, AFTER_FAILURE);
                    trouble.note(Err(error).context(format!("the vectors of {name} were not computed")));
                }
            }
        }
    }

    async fn fill_registered(&self, name: &str) -> Result<()> {
        let events: Events = Arc::new(|_: Event| {});
        let opened = self.open_registered(name, &events).await?;
        // Filling an earlier commit would delete the shared vectors of the recorded one.
        if opened.repository.is_remote && opened.repository.commit.is_none() {
            return Err(Fault::Busy(format!("{name} is still being fetched")).into());
        }
        let stop = StopOnDrop::default();
        *held(&self.0.jobs.filling) = Some((opened.repository.clone(), stop.0.clone()));
        match self.fill(Arc::new(opened), true, stop.0.clone(), &events).await {
            // Its files were deleted under it.
            Err(error) if stop.0.load(Ordering::Relaxed) && !error.is::<Fault>() => Ok(()),
            filled => filled.map(drop),
        }
    }
}
