//! Python's modules. The search path is not written anywhere, so it is inferred from where packages begin.

use super::found::Found;
use crate::facts::{folder_of, join};
use crate::files::{Files, closeness};

pub fn find(files: &Files, importer: &str, module: &str) -> Found {
    let name = module.trim_start_matches('.');
    let relative = name.replace('.', "/");
    let dots = module.len() - name.len();
    if dots > 0 {
        let package = join(folder_of(importer), &"../".repeat(dots - 1));
        return at(files, &join(&package, &relative)).unwrap_or(Found::Missing);
    }
    let first = name.split('.').next().unwrap_or_default();
    let mut roots = roots_of(files, importer, first);
    roots.sort_by_key(|root| std::cmp::Reverse(closeness(root, importer)));
    let found = roots.iter().find_map(|root| at(files, &join(root, &relative)));
    found.unwrap_or(if roots.is_empty() { Found::Outside } else { Found::Missing })
}

/// The module `name` of the package in a folder.
pub fn submodule(files: &Files, package: &str, name: &str) -> Option<Found> {
    at(files, &join(package, name))
}

fn at(files: &Files, path: &str) -> Option<Found> {
    let paths =
        [join(path, "__init__.py"), format!("{path}.py"), join(path, "__init__.pyi"), format!("{path}.pyi")];
    match paths.iter().find_map(|path| files.at(path)) {
        Some(file) => Some(Found::Module(files.get(file).root())),
        None => files.has_folder(path).then(|| Found::Folder(path.to_owned())),
    }
}

/// The folders from which a top-level module or package of this name could be imported.
fn roots_of(files: &Files, importer: &str, name: &str) -> Vec<String> {
    let is_package = |folder: &str| files.at(&join(folder, "__init__.py")).is_some();
    let is_on_path = |root: &str| {
        matches!(root.rsplit('/').next(), Some("" | "src" | "lib"))
            || importer.starts_with(&format!("{root}/"))
    };
    let folders_with =
        |file_name: &str| files.named(file_name).iter().map(|&id| folder_of(files.source.path(id)));
    let packages = folders_with("__init__.py").filter(|folder| folder.rsplit('/').next() == Some(name));
    let modules = folders_with(&format!("{name}.py")).filter(|root| is_on_path(root));
    let roots = packages.map(folder_of).chain(modules).filter(|root| root.is_empty() || !is_package(root));
    let mut roots: Vec<String> = roots.map(str::to_owned).collect();
    if roots.is_empty() {
        let usual = crate::files::folders_upwards(folder_of(importer)).chain(["src"]);
        let holds_it = |root: &&str| !is_package(root) && files.has_folder(&join(root, name));
        roots.extend(usual.filter(holds_it).map(str::to_owned));
    }
    roots
}
