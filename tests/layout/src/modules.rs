//! Reads a crate's tree of modules, and follows each path to the file that defines what it names.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syn::{Expr, ExprLit, Item, ItemMod, Lit};

use crate::circles::Uses;
use crate::names::{Names, Segments, is_for_tests};

/// Ends the search where imports lead back to themselves, as two globs can.
const MOST_IMPORTS_FOLLOWED: usize = 8;

struct Module {
    /// From the workspace's root.
    file: String,
    names: Names,
}

/// What a path names. Each holds the path of a module: the one named, or the one that defines the item.
enum Named {
    Module(Segments),
    Item(Segments),
}

/// Its modules by their paths. The root's path is empty.
#[derive(Default)]
pub struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    pub fn read(workspace: &Path, root_file: &Path) -> Crate {
        let mut found = Crate::default();
        found.add_module(workspace, Vec::new(), root_file, &root_file.with_file_name(""), &parse(root_file));
        found
    }

    pub fn files_that_run_git(&self) -> Vec<String> {
        self.0.values().filter(|module| module.names.runs_git).map(|module| module.file.clone()).collect()
    }

    pub fn uses_between_files(&self) -> Uses {
        let mut uses = Uses::new();
        for (from, module) in &self.0 {
            for path in &module.names.mentioned {
                if let Some(Named::Item(home)) = self.resolve(from, path, 0)
                    && self.0[&home].file != module.file
                {
                    let used = uses.entry(module.file.clone()).or_default();
                    used.entry(self.0[&home].file.clone()).or_insert_with(|| path.join("::"));
                }
            }
        }
        uses
    }

    /// `folder` is where the files of the modules inside this one are.
    fn add_module(&mut self, workspace: &Path, path: Segments, file: &Path, folder: &Path, items: &[Item]) {
        let mut names = Names::default();
        for item in items {
            match item {
                Item::Mod(child) if !is_for_tests(&child.attrs) => {
                    let name = child.ident.to_string();
                    let child_folder = folder.join(&name);
                    let child_path = [path.as_slice(), &[name]].concat();
                    if let Some((_, inline)) = &child.content {
                        self.add_module(workspace, child_path, file, &child_folder, inline);
                        continue;
                    }
                    let usual = [child_folder.with_extension("rs"), child_folder.join("mod.rs")];
                    let named = path_attribute(child).map(|named| file.with_file_name(named));
                    let child_file = named.into_iter().chain(usual).find(|file| file.is_file());
                    let child_file =
                        child_file.unwrap_or_else(|| panic!("{} has no file", child_folder.display()));
                    self.add_module(workspace, child_path, &child_file, &child_folder, &parse(&child_file));
                }
                item => names.add(item),
            }
        }
        let file = file.strip_prefix(workspace).unwrap_or(file).display().to_string();
        self.0.insert(path, Module { file, names });
    }

    /// `None` for what is outside the crate, and for a local variable.
    fn resolve(&self, from: &[String], path: &[String], imports_followed: usize) -> Option<Named> {
        let mut module = from.to_vec();
        for (place, name) in path.iter().enumerate() {
            let is_last = place + 1 == path.len();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ => match self.look_up(&module, name, is_last, imports_followed) {
                    Some(Named::Module(inner)) => module = inner,
                    // The path compiles, so a macro in that module must define the name.
                    None if place > 0 && self.may_generate(&module, name) => {
                        return Some(Named::Item(module));
                    }
                    found => return found,
                },
            }
        }
        Some(Named::Module(module))
    }

    fn may_generate(&self, module: &[String], name: &str) -> bool {
        let names = &self.0[module].names;
        !names.imported.contains_key(name) && names.globs.is_empty()
    }

    /// A module and a function may share a name. The last part of a path more likely means the function.
    fn look_up(
        &self,
        module: &[String],
        name: &str,
        is_last: bool,
        imports_followed: usize,
    ) -> Option<Named> {
        if imports_followed > MOST_IMPORTS_FOLLOWED {
            return None;
        }
        let names = &self.0[module].names;
        let child = [module, &[name.to_owned()]].concat();
        let child = self.0.contains_key(&child).then_some(Named::Module(child));
        if child.is_some() && !is_last {
            return child;
        }
        if names.defined.contains(name) {
            return Some(Named::Item(module.to_vec()));
        }
        if let Some(imported) = names.imported.get(name) {
            return self.resolve(module, imported, imports_followed + 1);
        }
        child.or_else(|| {
            names.globs.iter().find_map(|glob| match self.resolve(module, glob, imports_followed + 1)? {
                Named::Module(source) => self.look_up(&source, name, is_last, imports_followed + 1),
                Named::Item(_) => None,
            })
        })
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

fn path_attribute(module: &ItemMod) -> Option<String> {
    let attribute = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"))?;
    match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}
