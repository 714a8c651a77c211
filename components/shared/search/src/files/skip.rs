//! Decides, without reading it, that a file or folder is not worth indexing, and says why.

use serde::{Deserialize, Serialize};

use super::secrets::{self, Secrets};
use super::text::listed;
use super::{file_name, language, stem_and_extension};

const MEGABYTE: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Skip {
    #[error("binary")]
    Binary,
    #[error("empty")]
    Empty,
    #[error("a lock file")]
    LockFile,
    #[error("minified, or a source map")]
    Minified,
    #[error("a Git LFS pointer")]
    LfsPointer,
    #[error("holds secrets")]
    Secret,
    #[error("larger than {} MB", .0 / MEGABYTE)]
    TooLarge(u64),
    #[error("a symbolic link, which is not followed")]
    Link,
    #[error("not a regular file")]
    Special,
    #[error("installed packages or a cache")]
    Installed,
    #[error("its name is not UTF-8")]
    Name,
    #[error("unreadable: {0}")]
    Unreadable(String),
    #[error("not a valid notebook: {0}")]
    Notebook(String),
    #[error("the chunker failed: {0}")]
    Chunker(String),
    // A manifest stores a reason by its place here, so new ones go last.
    #[error("another worktree of this repository")]
    Worktree,
    #[error("not in this sparse checkout")]
    NotCheckedOut,
    #[error("a submodule that is not checked out")]
    EmptySubmodule,
}

impl Skip {
    /// The reason for a log. A parser's own message may quote the file, so that is left out.
    pub fn without_quotation(&self) -> String {
        match self {
            Self::Notebook(_) => "not a valid notebook".to_owned(),
            Self::Chunker(_) => "the chunker failed".to_owned(),
            other => other.to_string(),
        }
    }
}

const BINARY_EXTENSIONS: &str = "png jpg jpeg gif webp avif ico icns bmp tif tiff psd svg pdf woff woff2 ttf \
    otf eot mp3 mp4 mov avi wav ogg webm flac zip gz tgz bz2 xz zst 7z rar tar jar war whl nupkg class pyc pyo \
    o a so dylib dll exe lib rlib wasm beam sqlite sqlite3 db parquet npy npz pkl onnx safetensors mo";
const LOCK_FILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum \
    go.work.sum package.resolved cabal.project.freeze .terraform.lock.hcl";
const INSTALLED_FOLDERS: &str = "node_modules __pycache__ site-packages .venv .tox .nox .mypy_cache \
    .pytest_cache .ruff_cache .ipynb_checkpoints .gradle .terraform .stack-work .zig-cache .next";

/// Code gets a higher limit than other files, since a large file of anything else is usually data or a log.
pub fn size_limit(path: &str) -> u64 {
    match language::by_extension(stem_and_extension(path).1) {
        Some(language::NOTEBOOK) => 64 * MEGABYTE,
        Some(found) if language::is_programming(found) => 8 * MEGABYTE,
        _ => MEGABYTE,
    }
}

pub fn is_version_control(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj")
}

pub fn folder(name: &str) -> Option<Skip> {
    listed(INSTALLED_FOLDERS, name).then_some(Skip::Installed)
}

/// For a file that no walk came to, so that its folders count too.
pub fn by_path(path: &str, size: u64, secrets: Secrets) -> Option<Skip> {
    path.split('/').rev().skip(1).find_map(folder).or_else(|| file(path, size, secrets))
}

pub fn file(path: &str, size: u64, secrets: Secrets) -> Option<Skip> {
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) = stem_and_extension(&name);
    if secrets == Secrets::Hide && secrets::is_secret_name(&name) {
        Some(Skip::Secret)
    } else if listed(BINARY_EXTENSIONS, extension) {
        Some(Skip::Binary)
    } else if matches!(extension, "lock" | "lockb" | "lockfile") || listed(LOCK_FILES, &name) {
        Some(Skip::LockFile)
    } else if stem.ends_with(".min") || (extension == "map" && stem.contains('.')) {
        Some(Skip::Minified)
    } else if size > MEGABYTE && size > size_limit(path) {
        Some(Skip::TooLarge(size_limit(path)))
    } else {
        None
    }
}
