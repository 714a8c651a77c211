//! Splits an import into the names of modules.

use inquest_contract::chunking::Dependency;

use crate::files::folded;

/// The parts of an import, from the outermost module inward.
pub fn import_path(module: &str) -> Vec<String> {
    let suffixes =
        [".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".h", ".hpp", ".hh", ".php", ".sh", ".rb", ".zig"];
    let module = suffixes.iter().find_map(|suffix| module.strip_suffix(suffix)).unwrap_or(module);
    let parts =
        module.split(['/', '.', ':', '\\']).filter(|part| !matches!(*part, "crate" | "self" | "super"));
    parts.map(folded).filter(|part| !part.is_empty()).collect()
}

/// The names of the modules that some imports may mean. An imported name may itself be a module,
/// and the last part of an import may be an item in one.
pub fn module_names(imports: &[Dependency]) -> Vec<String> {
    let mut names = Vec::new();
    for import in imports {
        let last_parts = if import.names.is_empty() && import.module.contains("::") { 2 } else { 1 };
        names.extend(import_path(&import.module).into_iter().rev().take(last_parts));
        names.extend(import.names.iter().map(|name| folded(name)));
    }
    names
}
