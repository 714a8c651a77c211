//! Runs components under wasmtime, within their grants and limits.
