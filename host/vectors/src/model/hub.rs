//! Downloads the default model from Hugging Face into the cache that other Hugging Face clients use.
//!
//! hf-hub is not used, because it always brings the Xet storage client and reqwest's default TLS provider,
//! which would be a second transfer stack and a second cryptography library for the sake of two files.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use reqwest::redirect::Policy;
use reqwest::{Method, Response, StatusCode};
use tempfile::NamedTempFile;
use tokio_util::sync::CancellationToken;

use super::folder::{TOKENIZER, WEIGHTS};
use super::http::{self, BlockingRuntime};
use crate::Error;

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const BRANCH: &str = "main";
const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const DRAFT_SUFFIX: &str = ".inquest-draft";
/// A draft that nothing has written to for this long has no download behind it.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// The Hugging Face hub and its cache, as the `HF_*` variables describe them.
pub struct Hub {
    endpoint: String,
    home: Option<PathBuf>,
    cache: Option<PathBuf>,
    token: Option<String>,
    offline: bool,
    timeout: Duration,
}

impl Hub {
    pub fn from_environment() -> Hub {
        Hub::from_variables(&|name| std::env::var_os(name))
    }

    pub fn from_variables(variable: &dyn Fn(&str) -> Option<OsString>) -> Hub {
        let set = |name: &str| variable(name).filter(|value| !value.is_empty());
        let text = |name| set(name).map(|value| value.to_string_lossy().trim().to_owned());
        let user_home = set(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).map(PathBuf::from);
        let path = |name| {
            let path = PathBuf::from(set(name)?);
            match (path.strip_prefix("~"), &user_home) {
                (Ok(rest), Some(home)) => Some(home.join(rest)),
                _ => Some(path),
            }
        };
        let user_cache = path("XDG_CACHE_HOME").or_else(|| Some(user_home.as_ref()?.join(".cache")));
        let home = path("HF_HOME").or_else(|| Some(user_cache?.join("huggingface")));
        let seconds = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse().ok()).filter(|&s| s > 0);
        Hub {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned()),
            cache: path("HF_HUB_CACHE").or_else(|| Some(home.as_ref()?.join("hub"))),
            home,
            token: text("HF_TOKEN"),
            offline: text("HF_HUB_OFFLINE")
                .is_some_and(|value| ["1", "on", "true", "yes"].contains(&value.to_lowercase().as_str())),
            timeout: seconds.map_or(DEFAULT_TIMEOUT, |seconds: u32| Duration::from_secs(seconds.into())),
        }
    }

    /// The folder of the model, if any client has downloaded both of its files.
    pub fn cached(&self) -> Option<PathBuf> {
        let repository = self.repository()?;
        let snapshots = repository.join("snapshots");
        let current = fs::read_to_string(repository.join("refs").join(BRANCH)).ok();
        let mut others: Vec<_> = fs::read_dir(&snapshots).ok()?.flatten().map(|entry| entry.path()).collect();
        others.sort();
        let mut candidates = current.map(|commit| snapshots.join(commit.trim())).into_iter().chain(others);
        candidates.find(|folder| [TOKENIZER, WEIGHTS].iter().all(|name| folder.join(name).is_file()))
    }

    /// The folder of the model. A cached model is used as it is, with no request.
    pub fn download(
        &self,
        progress: &dyn Fn(u64, Option<u64>),
        stop: &CancellationToken,
    ) -> Result<PathBuf, Error> {
        if let Some(folder) = self.cached() {
            return Ok(folder);
        }
        if self.offline {
            return Err(self.failure("it is not in the cache, and HF_HUB_OFFLINE is set"));
        }
        let repository = self.repository().ok_or_else(|| self.failure("neither HF_HOME nor HOME is set"))?;
        fs::create_dir_all(&repository).map_err(Error::io("create", &repository))?;
        let downloading = async {
            let commit = self.current_commit().await?;
            let revision = commit.as_deref().unwrap_or(BRANCH);
            let folder = repository.join("snapshots").join(revision);
            self.save(revision, TOKENIZER, &folder, &|_, _| {}).await?;
            self.save(revision, WEIGHTS, &folder, progress).await?;
            if let Some(commit) = &commit {
                let path = repository.join("refs").join(BRANCH);
                let mut file = draft_of(&path)?;
                file.write_all(commit.as_bytes()).map_err(Error::io("write", &path))?;
                publish(file, &path)?;
            }
            Ok(folder)
        };
        let runtime = BlockingRuntime::new().map_err(|reason| self.failure(reason))?;
        runtime
            .wait(stop.run_until_cancelled(downloading))
            .unwrap_or_else(|| Err(self.failure("it was stopped")))
    }

    /// Where the hashes of model files are cached. The hub's layout keeps `assets` for other programs' files.
    pub(super) fn assets(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join("assets/inquest/digests"))
    }

    fn repository(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join(format!("models--{}", REPOSITORY.replace('/', "--"))))
    }

    /// The hub names the commit on its redirect to the file. A mirror may not name it at all.
    async fn current_commit(&self) -> Result<Option<String>, Error> {
        let response = self.request(Method::HEAD, BRANCH, TOKENIZER, Policy::none()).await?;
        let commit = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
        Ok(commit.filter(|id| id.len() == 40 && id.bytes().all(|b| b.is_ascii_hexdigit())).map(str::to_owned))
    }

    async fn save(
        &self,
        revision: &str,
        name: &str,
        folder: &Path,
        progress: &dyn Fn(u64, Option<u64>),
    ) -> Result<(), Error> {
        let path = folder.join(name);
        if path.is_file() {
            return Ok(());
        }
        let started = Instant::now();
        tracing::debug!(
            file = name,
            hub = http::printable(&self.endpoint),
            "downloading the embedding model"
        );
        let mut response = self.request(Method::GET, revision, name, Policy::default()).await?;
        self.check(&response, name)?;
        remove_abandoned_drafts(&path);
        let mut file = draft_of(&path)?;
        let mut done = 0;
        let size = response.content_length();
        let cut_short = |error| self.failure(format!("{name} was cut short ({})", http::cause(error)));
        while let Some(chunk) = response.chunk().await.map_err(cut_short)? {
            file.write_all(&chunk).map_err(Error::io("write", &path))?;
            done += chunk.len() as u64;
            progress(done, size);
        }
        if done == 0 || size.is_some_and(|size| size != done) {
            return Err(self.failure(format!("{name} was cut short at {done} bytes")));
        }
        tracing::debug!(
            file = name,
            bytes = done,
            duration_ms = started.elapsed().as_millis() as u64,
            "downloaded"
        );
        publish(file, &path)
    }

    fn check(&self, response: &Response, name: &str) -> Result<(), Error> {
        let status = response.status();
        if status != StatusCode::OK {
            let hint = if matches!(status.as_u16(), 401 | 403) { " (check HF_TOKEN)" } else { "" };
            return Err(self.failure(format!("it answered {status} for {name}{hint}")));
        }
        // A network's sign-in page would otherwise stay in the cache as the model.
        if response
            .headers()
            .get("content-type")
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"))
        {
            return Err(self.failure(format!("it sent a web page in place of {name}")));
        }
        Ok(())
    }

    async fn request(
        &self,
        method: Method,
        revision: &str,
        name: &str,
        redirects: Policy,
    ) -> Result<Response, Error> {
        let sent = async {
            let url = http::join(&self.endpoint, &format!("{REPOSITORY}/resolve/{revision}/{name}"))?;
            let mut request = http::client(&url, redirects, self.timeout)?.request(method, url);
            if let Some(token) = &self.token {
                request = request.bearer_auth(token);
            }
            request.send().await.map_err(http::cause)
        };
        sent.await.map_err(|reason| self.failure(reason))
    }

    fn failure(&self, reason: impl Into<String>) -> Error {
        Error::Download { hub: http::printable(&self.endpoint), reason: reason.into() }
    }
}

/// A temporary file beside `path`, which the other users of a shared cache can read.
fn draft_of(path: &Path) -> Result<NamedTempFile, Error> {
    let folder = path.parent().unwrap_or(path);
    let mut draft = tempfile::Builder::new();
    draft.suffix(DRAFT_SUFFIX);
    #[cfg(unix)]
    draft.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    fs::create_dir_all(folder).and_then(|()| draft.tempfile_in(folder)).map_err(Error::io("write in", folder))
}

/// A download that was killed leaves up to the whole model beside `path`.
fn remove_abandoned_drafts(path: &Path) {
    for entry in path.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
        let idle = entry.metadata().and_then(|stat| stat.modified()).ok().and_then(|at| at.elapsed().ok());
        if entry.file_name().to_string_lossy().ends_with(DRAFT_SUFFIX) && idle > Some(ABANDONED_AFTER) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn publish(draft: NamedTempFile, path: &Path) -> Result<(), Error> {
    let published = draft.as_file().sync_all().and_then(|()| Ok(draft.persist(path)?));
    published.map(|_: File| ()).map_err(Error::io("write", path))
}
