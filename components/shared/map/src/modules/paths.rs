//! Modules that are named by a path: from the importer in Dart and Zig, and from some root in Lua.

use super::found::Found;
use crate::facts::{folder_of, join};
use crate::files::{Files, closeness};

pub fn find(files: &Files, importer: &str, module: &str) -> Found {
    let endings = match module.strip_prefix("package:").and_then(|rest| rest.split_once('/')) {
        Some((_, path)) => vec![format!("/lib/{path}")],
        None if importer.ends_with(".lua") => {
            ["", "/init"].map(|rest| format!("/{}{rest}.lua", module.replace('.', "/"))).to_vec()
        }
        None => Vec::new(),
    };
    let ending_so = endings.iter().flat_map(|ending| {
        let namesakes = files.named(ending.rsplit('/').next().unwrap_or_default()).iter().copied();
        namesakes.filter(move |&file| format!("/{}", files.source.path(file)).ends_with(ending))
    });
    let nearest = || ending_so.max_by_key(|&file| closeness(files.source.path(file), importer));
    let file = files.at(&join(folder_of(importer), module)).or_else(nearest);
    file.map_or(Found::Outside, |file| Found::Module(files.get(file).root()))
}
