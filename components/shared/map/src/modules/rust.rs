//! Rust's modules, which `mod` items tie into a tree, and the crates of a workspace.

use std::rc::Rc;

use super::found::Found;
use crate::facts::{File, Form, Kind, Symbol, folder_of, join};
use crate::files::Files;
use crate::source::FileId;

const MAX_MODULE_DEPTH: usize = 32;

/// The name and the root file of each library.
pub struct Crates(Vec<(String, FileId)>);

impl Crates {
    pub fn read(files: &Files) -> Self {
        let library = |&manifest: &FileId| {
            let table: toml::Table = files.text(manifest).parse().ok()?;
            let setting = |section: &str, key: &str| table.get(section)?.get(key)?.as_str();
            let name = setting("lib", "name").or_else(|| setting("package", "name"))?;
            let root = setting("lib", "path").unwrap_or("src/lib.rs");
            Some((name.replace('-', "_"), files.at(&join(folder_of(files.source.path(manifest)), root))?))
        };
        Self(files.named("Cargo.toml").iter().filter_map(library).collect())
    }

    pub fn library(&self, files: &Files, name: &str) -> Option<Symbol> {
        self.0.iter().find(|(known, _)| known == name).map(|&(_, root)| files.get(root).root())
    }

    /// `self`, `super`, `crate`, or the file of a `mod` item, as seen from a scope.
    pub fn find(files: &Files, scope: &Symbol, name: &str) -> Found {
        let current = module_around(scope);
        let module = match name {
            "self" => Some(current),
            "super" => parent(files, &current),
            "crate" => {
                std::iter::successors(Some(current), |it| parent(files, it)).take(MAX_MODULE_DEPTH).last()
            }
            _ => child(files, &current, name).map(|file| files.get(file).root()),
        };
        module.map_or(Found::Missing, Found::Module)
    }
}

fn module_around(scope: &Symbol) -> Symbol {
    scope.outwards().find(|scope| scope.kind().is_module()).unwrap_or_else(|| scope.file.root())
}

fn child(files: &Files, module: &Symbol, name: &str) -> Option<FileId> {
    let path = &module.file.path;
    let inline = module.qualified_name().replace('.', "/");
    // Whether a file's modules are beside it or in a folder of its name depends on whether it is a root.
    let folders = [path.trim_end_matches(".rs"), folder_of(path)].map(|folder| join(folder, &inline));
    let paths =
        folders.iter().flat_map(|it| [join(it, &format!("{name}.rs")), join(it, &format!("{name}/mod.rs"))]);
    paths.filter_map(|path| files.at(&path)).find(|&file| file != module.file.id)
}

fn parent(files: &Files, module: &Symbol) -> Option<Symbol> {
    if let Some(around) = module.parent() {
        return Some(module_around(&around));
    }
    let path = module.file.path.trim_end_matches(".rs").trim_end_matches("/mod");
    let (folder, name) = (folder_of(path), path.rsplit('/').next()?);
    let usual =
        [format!("{folder}.rs"), join(folder, "mod.rs"), join(folder, "lib.rs"), join(folder, "main.rs")];
    let declares = |file: Rc<File>| {
        let is_item =
            |it: &Symbol| it.kind() == Kind::Import && it.values().any(|value| value.form() == Form::Module);
        file.symbols_named(name).find(is_item)?.parent()
    };
    let mut others = usual.iter().filter_map(|path| files.at(path)).filter(|&file| file != module.file.id);
    others.find_map(|file| declares(files.get(file))).or_else(|| {
        // A test, an example or a binary with a root of another name.
        let importers = files.ids_with(crate::facts::key::imports(name));
        let is_beside =
            |&&file: &&FileId| file != module.file.id && folder_of(files.source.path(file)) == folder;
        importers.iter().filter(is_beside).find_map(|&file| declares(files.get(file)))
    })
}
