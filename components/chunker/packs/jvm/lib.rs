#![cfg(target_family = "wasm")]

inquest_chunker::export_pack!(JVM);
