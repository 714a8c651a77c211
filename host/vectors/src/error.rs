//! What can go wrong with a model or a store, and what the user can do about it.

use std::io;
use std::path::{Path, PathBuf};

/// No message holds an API key, a token or the credentials of a URL.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "cannot download the embedding model from {hub}: {reason}. Text search works without it: pass \
         --no-vectors, or set INQUEST_EMBEDDINGS to a folder that holds model.onnx and tokenizer.json"
    )]
    Download { hub: String, reason: String },

    #[error(
        "cannot use the embedding model at {}: {reason}. Replace it (a downloaded one can be deleted, and \
         `inquest index` fetches it again), set INQUEST_EMBEDDINGS to a folder that holds a BERT-style \
         model.onnx and tokenizer.json, or pass --no-vectors",
        path.display()
    )]
    Model { path: PathBuf, reason: String },

    #[error(
        "cannot get embeddings from {url}: {reason}. Check INQUEST_EMBEDDINGS, INQUEST_EMBEDDINGS_MODEL and \
         INQUEST_EMBEDDINGS_KEY, or pass --no-vectors"
    )]
    Endpoint { url: String, reason: String },

    #[error("another process is computing the vectors in {}; wait for it, or pass --no-vectors", dir.display())]
    Locked { dir: PathBuf },

    #[error("cannot share vectors with the other hosts: {0}")]
    Sharing(String),

    #[error("the vectors in {} are damaged: {reason}. Run `inquest index` to repair them", dir.display())]
    Damaged { dir: PathBuf, reason: String },

    #[error(
        "the vectors in {} have format {found}, which is newer than this Inquest reads. Upgrade Inquest, or \
         delete that folder and run `inquest index`",
        dir.display()
    )]
    NewerFormat { dir: PathBuf, found: u64 },

    #[error(
        "the embedding model gave {found} dimensions where the stored vectors have {expected}. Run `inquest \
         index` to compute them again"
    )]
    Dimensions { expected: usize, found: usize },

    #[error("cannot {action} {}: {reason}. Check its permissions and the free disk space", path.display())]
    Io { action: &'static str, path: PathBuf, reason: io::Error },
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |reason| Error::Io { action, path: path.to_owned(), reason }
    }

    pub(crate) fn model(path: &Path, reason: impl ToString) -> Error {
        Error::Model { path: path.to_owned(), reason: reason.to_string() }
    }

    pub(crate) fn damaged(dir: &Path, reason: impl ToString) -> Error {
        Error::Damaged { dir: dir.to_owned(), reason: reason.to_string() }
    }
}
