//! Where embeddings come from: a model run in process, or an endpoint.

mod encoder;
mod endpoint;
mod folder;
mod http;
mod hub;
mod prefixes;
mod tokens;
mod workload;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tokio_util::sync::CancellationToken;

use self::encoder::Encoder;
use self::endpoint::Endpoint;
use self::folder::ModelFiles;
pub use self::hub::Hub;
pub use self::prefixes::Prefixes;
use self::workload::{Embeddings, Workload};
use crate::Error;

#[derive(Clone)]
pub enum ModelSource {
    /// all-MiniLM-L6-v2 from Hugging Face.
    Hub,
    /// A folder with `tokenizer.json`, and `model.onnx` or `onnx/model.onnx`.
    Folder(PathBuf),
    /// An OpenAI-compatible server that answers at `{base_url}/embeddings`.
    Endpoint { base_url: String, model: String, api_key: Option<String>, prefixes: Prefixes },
}

impl fmt::Debug for ModelSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hub => f.write_str("Hub"),
            Self::Folder(path) => f.debug_tuple("Folder").field(path).finish(),
            Self::Endpoint { base_url, model, api_key, prefixes } => f
                .debug_struct("Endpoint")
                .field("base_url", &http::printable(base_url))
                .field("model", model)
                .field("api_key", &api_key.as_ref().map(|_| http::HIDDEN))
                .field("prefixes", prefixes)
                .finish(),
        }
    }
}

/// Turns texts into unit vectors.
pub struct Embedder {
    id: String,
    backend: Backend,
    pub(crate) one_thread: bool,
}

enum Backend {
    InProcess { files: ModelFiles, encoder: OnceLock<Box<Encoder>> },
    Endpoint(Box<Endpoint>),
}

impl Embedder {
    /// Downloads the model if need be, reporting bytes done and bytes in all, and loads it for bulk work.
    pub fn fetch(
        source: &ModelSource,
        progress: &dyn Fn(u64, Option<u64>),
        stop: &CancellationToken,
    ) -> Result<Embedder, Error> {
        let embedder = match source {
            ModelSource::Hub => Self::in_process(&Hub::from_environment().download(progress, stop)?),
            ModelSource::Folder(folder) => Self::in_process(folder),
            ModelSource::Endpoint { base_url, model, api_key, prefixes } => {
                Self::remote(base_url, model, api_key, prefixes)
            }
        }?;
        if let Backend::InProcess { files, encoder } = &embedder.backend {
            loaded(files, encoder, Workload::Bulk)?;
        }
        Ok(embedder)
    }

    /// `None` when the hub's model has not been downloaded. The weights are read by the first `embed`.
    pub fn existing(source: &ModelSource) -> Result<Option<Embedder>, Error> {
        match source {
            ModelSource::Hub => Hub::from_environment().cached().map(|folder| Self::in_process(&folder)),
            ModelSource::Folder(folder) => Some(Self::in_process(folder)),
            ModelSource::Endpoint { base_url, model, api_key, prefixes } => {
                Some(Self::remote(base_url, model, api_key, prefixes))
            }
        }
        .transpose()
    }

    fn in_process(folder: &Path) -> Result<Embedder, Error> {
        let files = ModelFiles::find(folder)?;
        let digest = files.digest(Hub::from_environment().assets().as_deref())?;
        let id = format!("onnx:{digest:016x}:{}", tokens::MAX_TOKENS);
        Ok(Embedder {
            id,
            backend: Backend::InProcess { files, encoder: OnceLock::new() },
            one_thread: false,
        })
    }

    fn remote(
        base_url: &str,
        model: &str,
        api_key: &Option<String>,
        prefixes: &Prefixes,
    ) -> Result<Embedder, Error> {
        let endpoint = Endpoint::new(base_url, model, api_key.as_deref(), prefixes)?;
        Ok(Embedder { id: endpoint.id(), backend: Backend::Endpoint(Box::new(endpoint)), one_thread: false })
    }

    /// Makes it leave the other cores to questions, while it embeds and while its vectors are linked.
    pub fn on_one_thread(self) -> Embedder {
        Embedder { one_thread: true, ..self }
    }

    fn threads(&self) -> usize {
        if self.one_thread { 1 } else { encoder::cores() }
    }

    /// Vectors are comparable only when they come from embedders with the same id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// One unit vector for each text. Someone is waiting, so a failing endpoint is soon given up on.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let vectors = self.embed_until(texts, Workload::Question, &CancellationToken::new())?;
        Ok(vectors.into_iter().flatten().collect())
    }

    /// Texts that were not done when `stop` was cancelled get `None`.
    pub(crate) fn embed_in_bulk(
        &self,
        texts: &[String],
        stop: &CancellationToken,
    ) -> Result<Embeddings, Error> {
        self.embed_until(texts, Workload::Bulk, stop)
    }

    fn embed_until(
        &self,
        texts: &[String],
        work: Workload,
        stop: &CancellationToken,
    ) -> Result<Embeddings, Error> {
        match &self.backend {
            Backend::InProcess { files, encoder } => {
                loaded(files, encoder, work)?.embed(texts, self.threads(), stop)
            }
            Backend::Endpoint(endpoint) => endpoint.embed(texts, work, stop),
        }
    }

    /// How many texts to embed between two saves: enough to keep every core busy with little padding.
    pub(crate) fn texts_per_save(&self) -> usize {
        match &self.backend {
            Backend::InProcess { .. } => 64 * self.threads(),
            Backend::Endpoint(_) => 2 * endpoint::TEXTS_PER_REQUEST,
        }
    }

    /// Whether the model can change while its id stays the same, as it can behind an endpoint.
    pub(crate) fn may_change_unannounced(&self) -> bool {
        matches!(self.backend, Backend::Endpoint(_))
    }
}

fn loaded<'a>(
    files: &ModelFiles,
    slot: &'a OnceLock<Box<Encoder>>,
    work: Workload,
) -> Result<&'a Encoder, Error> {
    if let Some(encoder) = slot.get() {
        return Ok(encoder);
    }
    let encoder = Encoder::load(files, work)?;
    Ok(slot.get_or_init(|| Box::new(encoder)))
}
