//! Why a component cannot be loaded.

use std::path::PathBuf;

use crate::version::VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start the WebAssembly runtime: {0:#}")]
    Start(wasmtime::Error),
    #[error("cannot read {path}: {cause}; a component's path is relative to the file that names it")]
    Unreadable { path: PathBuf, cause: std::io::Error },
    #[error(
        "{path} has the SHA-256 digest {actual}, not the one that the preset pins; update `sha256` if you trust it"
    )]
    WrongDigest { path: PathBuf, actual: String },
    #[error("{name} is not a WebAssembly component ({cause}); build it against the `plugin` world in wit/")]
    NotComponent { name: String, cause: String },
    #[error(
        "{name} is a core WebAssembly module, not a component; link it with wasm-component-ld, as the \
         .cargo/config.toml of `inquest plugin new` does, or build it for wasm32-wasip2"
    )]
    CoreModule { name: String },
    #[error("{name} does not fit inquest:plugin@{VERSION}: {advice}")]
    WrongInterface { name: String, advice: String },
}
