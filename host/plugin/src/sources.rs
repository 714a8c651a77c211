//! The files of this repository that a new project gets a copy of, so that it needs no checkout.

use anyhow::{Context, Result};
use toml::{Table, Value};

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The SDK and the crates that it is built on, all under `components`.
pub const SDK_CRATES: [&str; 5] =
    ["sdk", "shared/contract", "shared/fitted", "shared/question", "shared/words"];

pub fn file(path: &str) -> Result<&'static str> {
    let found = FILES.iter().find(|(name, _)| *name == path);
    found.map(|(_, text)| *text).with_context(|| format!("this build lacks {path}; please report this"))
}

/// The files in a folder at any depth, each with its path from there.
pub fn folder(path: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().filter_map(move |(name, text)| Some((name.strip_prefix(path)?.strip_prefix('/')?, *text)))
}

/// A workspace for the SDK's crates alone, with all that their manifests inherit from this one.
pub fn sdk_workspace() -> Result<String> {
    let mut root: Table = file("Cargo.toml")?.parse()?;
    let mut workspace: Table = root.remove("workspace").context("no workspace")?.try_into()?;
    workspace.retain(|key, _| ["resolver", "package", "dependencies", "lints"].contains(&key));
    workspace.insert("members".to_owned(), SDK_CRATES.to_vec().into());

    let mut used = Vec::new();
    for name in SDK_CRATES {
        let manifest: Table = file(&format!("components/{name}/Cargo.toml"))?.parse()?;
        let tables = manifest.iter().filter(|(key, _)| key.ends_with("dependencies"));
        used.extend(tables.filter_map(|(_, table)| table.as_table()).flat_map(Table::keys).cloned());
    }
    let dependencies = workspace.get_mut("dependencies").and_then(Value::as_table_mut);
    let dependencies = dependencies.context("no dependencies")?;
    dependencies.retain(|name, _| used.iter().any(|used| used == name));
    for (_, dependency) in dependencies.iter_mut() {
        if let Some(Value::String(path)) = dependency.get_mut("path") {
            *path = path.replace("components/", "");
        }
    }
    Ok(Table::from_iter([("workspace".to_owned(), workspace.into())]).to_string())
}
