//! Takes wasm-bindgen's glue out of a module.
//!
//! spin-sdk depends on chrono, which takes `wasm32-unknown-unknown` for a browser. The glue is never
//! called, but it has imports that no component can have. They become functions that trap.

use anyhow::Result;

const PREFIXES: [&str; 2] = ["__wbindgen", "__externref"];

pub fn strip(module: Vec<u8>) -> Result<Vec<u8>> {
    // Imports come early, and the chunker is too large to read to its end for nothing.
    let start = &module[..module.len().min(64 << 10)];
    if !start.windows(PREFIXES[0].len()).any(|window| window == PREFIXES[0].as_bytes()) {
        return Ok(module);
    }
    let mut module = walrus::Module::from_buffer(&module)?;
    let is_glue = |export: &&walrus::Export| PREFIXES.iter().any(|prefix| export.name.starts_with(prefix));
    for export in Vec::from_iter(module.exports.iter().filter(is_glue).map(walrus::Export::id)) {
        module.exports.delete(export);
    }
    let imported = module.imports.iter().filter(|import| import.module.starts_with(PREFIXES[0]));
    for kind in Vec::from_iter(imported.map(|import| import.kind.clone())) {
        if let walrus::ImportKind::Function(function) = kind {
            module.replace_imported_func(function, |(body, _)| _ = body.unreachable())?;
        }
    }
    module.customs.remove_raw("__wasm_bindgen_unstable");
    walrus::passes::gc::run(&mut module);
    Ok(module.emit_wasm())
}
