//! Embeds what a new project is made from, each file under its path in the repository.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const SOURCES: [&str; 9] = [
    "Cargo.toml",
    "wit",
    "components/shared/contract",
    "components/examples",
    "components/sdk",
    "components/shared/fitted",
    "components/shared/question",
    "components/shared/words",
    "host/plugin/templates",
];

/// Leaves out what editors and tools drop among the sources.
const EXTENSIONS: [&str; 7] = ["in", "js", "py", "rs", "toml", "txt", "wit"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut pending: Vec<String> = SOURCES.map(String::from).into();
    pending.iter().for_each(|source| println!("cargo::rerun-if-changed=../../{source}"));
    let mut table = String::new();
    while let Some(name) = pending.pop() {
        let path = root.join(&name);
        if path.is_dir() {
            for entry in path.read_dir()? {
                pending.push(format!("{name}/{}", entry?.file_name().display()));
            }
        } else if name.rsplit('.').next().is_some_and(|extension| EXTENSIONS.contains(&extension)) {
            writeln!(table, "({name:?}, include_str!({path:?})),")?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("sources.rs"), format!("&[{table}]"))?)
}
