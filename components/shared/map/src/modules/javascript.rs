//! The modules of JavaScript and TypeScript: relative paths, the aliases of a `tsconfig.json`, and the
//! packages of a workspace.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::found::Found;
use crate::facts::{folder_of, join};
use crate::files::{Files, folders_upwards};
use crate::source::FileId;

const ENDINGS: [&str; 11] = ["ts", "tsx", "js", "jsx", "mts", "cts", "mjs", "cjs", "d.ts", "vue", "svelte"];
/// A manifest names what is built, and the repository holds its source.
const BUILT_FOLDERS: [&str; 8] = ["dist", "build", "lib", "out", "esm", "cjs", "commonjs", "types"];
const MAX_EXTENDS: usize = 8;

#[derive(Default)]
pub struct Packages {
    manifests: RefCell<FxHashMap<FileId, Rc<Value>>>,
}

impl Packages {
    pub fn find(&self, files: &Files, importer: &str, module: &str) -> Found {
        let folder = folder_of(importer);
        let file = if module.starts_with('.') {
            let path = join(folder, module);
            at(files, &path).or_else(|| self.in_package(files, files.at(&join(&path, "package.json"))?, ""))
        } else {
            self.by_alias(files, folder, module).or_else(|| self.by_package_name(files, module))
        };
        let is_own = module.starts_with(['.', '~', '#', '$']) || module.starts_with("@/");
        // Bundlers are usually set up so that `@/` and `~/` stand for the nearest `src`.
        let by_custom = || {
            let rest = module.strip_prefix("@/").or_else(|| module.strip_prefix("~/"))?;
            folders_upwards(folder).find_map(|folder| at(files, &join(folder, &format!("src/{rest}"))))
        };
        match file.or_else(by_custom) {
            Some(file) => Found::Module(files.get(file).root()),
            None if is_own => Found::Missing,
            None => Found::Outside,
        }
    }

    fn manifest(&self, files: &Files, file: FileId) -> Rc<Value> {
        let parse = || jsonc_parser::parse_to_serde_value(&files.text(file), &Default::default());
        self.manifests
            .borrow_mut()
            .entry(file)
            .or_insert_with(|| Rc::new(parse().unwrap_or_default()))
            .clone()
    }

    fn by_alias(&self, files: &Files, folder: &str, module: &str) -> Option<FileId> {
        let names = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"];
        let settings =
            folders_upwards(folder).flat_map(|folder| names.map(|name| files.at(&join(folder, name))));
        let extended = |&file: &FileId| {
            let path =
                join(folder_of(files.source.path(file)), self.manifest(files, file)["extends"].as_str()?);
            files.at(&path).or_else(|| files.at(&format!("{path}.json")))
        };
        settings.flat_map(|file| std::iter::successors(file, extended).take(MAX_EXTENDS)).find_map(|file| {
            let options = &self.manifest(files, file)["compilerOptions"];
            let base =
                join(folder_of(files.source.path(file)), options["baseUrl"].as_str().unwrap_or_default());
            let mut paths = mapped(&options["paths"], module);
            paths.extend(options["baseUrl"].is_string().then(|| module.to_owned()));
            paths.iter().find_map(|path| at(files, &join(&base, path)))
        })
    }

    fn by_package_name(&self, files: &Files, module: &str) -> Option<FileId> {
        files.named("package.json").iter().find_map(|&file| {
            let rest = module.strip_prefix(self.manifest(files, file)["name"].as_str()?)?;
            (rest.is_empty() || rest.starts_with('/')).then(|| self.in_package(files, file, rest))?
        })
    }

    /// `rest` is empty, or starts with `/`.
    fn in_package(&self, files: &Files, manifest: FileId, rest: &str) -> Option<FileId> {
        let package = self.manifest(files, manifest);
        let mut paths = mapped(&package["exports"], &format!(".{rest}"));
        if rest.is_empty() {
            paths.extend(["source", "module", "main", "types"].iter().flat_map(|key| strings(&package[key])));
        }
        let sources = paths.iter().flat_map(|path| {
            let parts = path.split('/').skip_while(|part| *part == "." || BUILT_FOLDERS.contains(part));
            [format!("src/{}", parts.collect::<Vec<_>>().join("/")), path.clone()]
        });
        let folder = folder_of(files.source.path(manifest));
        sources
            .chain([format!("src{rest}"), rest.to_owned()])
            .find_map(|path| at(files, &join(folder, &path)))
    }
}

/// What a table of patterns such as `"@shop/*": ["src/*"]` turns a name into.
fn mapped(table: &Value, name: &str) -> Vec<String> {
    let entries = table.as_object().into_iter().flatten();
    let matching = entries.filter_map(|(pattern, targets)| {
        let star = match pattern.split_once('*') {
            Some((before, after)) => name.strip_prefix(before)?.strip_suffix(after)?,
            None => (pattern == name).then_some("")?,
        };
        Some(strings(targets).into_iter().map(move |target| target.replace('*', star)))
    });
    matching.flatten().collect()
}

fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(entries) => entries.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// TypeScript is imported by the name of what it compiles to, so the ending that is written does not decide.
fn at(files: &Files, path: &str) -> Option<FileId> {
    let without_ending = ENDINGS.iter().rev().find_map(|ending| path.strip_suffix(ending)?.strip_suffix('.'));
    let stems = [without_ending.unwrap_or(path).to_owned(), join(path, "index")];
    let guesses = stems.iter().flat_map(|stem| ENDINGS.iter().map(move |ending| format!("{stem}.{ending}")));
    without_ending
        .and_then(|_| files.at(path))
        .or_else(|| guesses.into_iter().find_map(|path| files.at(&path)))
}
