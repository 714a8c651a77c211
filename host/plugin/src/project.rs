//! Writes a new plugin project: the build files of its language, an agent, and a copy of the contract.
//!
//! In a template whose name ends in `.in`, each `{{key}}` is filled in and that ending is dropped.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use inquest_pipeline::Preset;
use inquest_pipeline::spelling::suggest;

use crate::sources;

const TEMPLATES: &str = "host/plugin/templates";
const LONGEST_NAME: usize = 64;
/// Cargo or npm would take these for something else.
const TAKEN_NAMES: [&str; 9] = [
    "inquest-contract",
    "inquest-question",
    "inquest-sdk",
    "inquest-words",
    "alloc",
    "core",
    "std",
    "test",
    "proc-macro",
];

/// The folders of `components/examples`.
pub const EXAMPLES: [(&str, Language); 3] =
    [("quote-check", Language::Rust), ("decision-records", Language::Python), ("untested", Language::Js)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Rust,
    Python,
    Js,
}

impl Language {
    fn folder(self) -> &'static str {
        match self {
            Self::Rust => "rust",
            Self::Python => "python",
            Self::Js => "js",
        }
    }
}

pub struct Project {
    folder: PathBuf,
    name: String,
    language: Language,
    example: Option<&'static str>,
}

impl Project {
    /// A project named after its folder. It starts from an example, or else from a small critic.
    pub fn new(folder: &Path, language: Option<Language>, example: Option<&str>) -> Result<Self> {
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
        ensure!(
            name.starts_with(|c: char| c.is_ascii_lowercase())
                && name.chars().all(allowed)
                && name.len() <= LONGEST_NAME,
            "`{}` cannot name a plugin; start with a letter, and use up to {LONGEST_NAME} lowercase letters, \
             digits, `-` and `_`, as in `my-critic`",
            folder.display()
        );
        let example = example.map(find_example).transpose()?;
        if let (Some((example, own)), Some(asked)) = (example, language) {
            ensure!(own == asked, "the example `{example}` is in {}; leave out --lang", own.folder());
        }
        let project = Self {
            folder: folder.to_owned(),
            name,
            language: example.map(|(_, own)| own).or(language).unwrap_or(Language::Rust),
            example: example.map(|(name, _)| name),
        };
        // The name is also that of its stage, which must not be a built-in one's.
        let files = project.files()?;
        let preset_works = files.get("preset.toml").is_some_and(|text| Preset::parse("new", text).is_ok());
        ensure!(
            preset_works && !TAKEN_NAMES.contains(&project.name.replace('_', "-").as_str()),
            "the name `{0}` is taken; try `my-{0}`",
            project.name
        );
        Ok(project)
    }

    /// The file that holds the agent.
    pub fn source(&self) -> &'static str {
        match self.language {
            Language::Rust => "src/lib.rs",
            Language::Python => "agent.py",
            Language::Js => "agent.js",
        }
    }

    /// What to run in the project's folder, from installing its tools to asking a question.
    pub fn commands(&self) -> Vec<String> {
        let build: [&str; 3] = match self.language {
            Language::Rust => [
                "rustup target add wasm32-unknown-unknown",
                "cargo test --release",
                "cargo build --release --target wasm32-unknown-unknown",
            ],
            Language::Python => [
                "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt",
                "make test",
                "make build",
            ],
            Language::Js => ["npm install", "npm test", "npm run build"],
        };
        let check = format!("inquest plugin check {}", self.component());
        let ask = "inquest ask --preset preset.toml --repo path/to/repository \"how are errors retried?\"";
        build.into_iter().chain([check.as_str(), ask]).map(String::from).collect()
    }

    /// Makes the folder, or fills an empty one. It never touches one that has anything in it.
    pub fn write(&self) -> Result<()> {
        let folder = &self.folder;
        if folder.symlink_metadata().is_ok() && !folder.read_dir().is_ok_and(|mut all| all.next().is_none()) {
            bail!("{} already exists, and is left as it is; choose another name", folder.display());
        }
        for (name, text) in self.files()? {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, text))
                .with_context(|| {
                    format!("cannot write {}; choose a folder that you can write to", path.display())
                })?;
        }
        Ok(())
    }

    /// Where the build leaves the component.
    fn component(&self) -> String {
        match self.language {
            Language::Rust => {
                format!("target/wasm32-unknown-unknown/release/{}.wasm", self.name.replace('-', "_"))
            }
            Language::Python | Language::Js => format!("{}.wasm", self.name),
        }
    }

    /// By path. Where two sources have the same file, the later one's is kept.
    fn files(&self) -> Result<BTreeMap<String, String>> {
        let language = format!("{TEMPLATES}/{}", self.language.folder());
        let template = |name: &str| sources::file(&format!("{TEMPLATES}/{name}"));
        let mut files = BTreeMap::new();
        let mut add = |path: &str, text: &str| match path.strip_suffix(".in") {
            Some(path) => files.insert(path.to_owned(), self.fill(text)),
            None => files.insert(path.to_owned(), text.to_owned()),
        };
        add("README.md.in", template("README.md.in")?);
        add("preset.toml.in", template("starter.toml.in")?);

        let agent =
            self.example.map_or(format!("{language}/starter"), |name| format!("components/examples/{name}"));
        let mut folders = vec![(agent, String::new()), (format!("{language}/frame"), String::new())];
        if self.language == Language::Rust {
            add("sdk/Cargo.toml", &sources::sdk_workspace()?);
            folders.push(("wit".to_owned(), "wit/".to_owned()));
            folders.extend(
                sources::SDK_CRATES.map(|name| (format!("components/{name}"), format!("sdk/{name}/"))),
            );
        } else {
            add("wit/world.wit", template("starter.wit")?);
            folders.push(("wit".to_owned(), "wit/deps/inquest/".to_owned()));
        }
        for (source, destination) in folders {
            for (path, text) in sources::folder(&source) {
                add(&format!("{destination}{path}"), text);
            }
        }
        Ok(files)
    }

    fn fill(&self, template: &str) -> String {
        let copied = match self.language {
            Language::Rust => "`wit/` is Inquest's contract and `sdk/` is its SDK. Leave both as they are.",
            Language::Python | Language::Js => {
                "`wit/world.wit` lists the capabilities that it imports. `wit/deps/` is Inquest's contract: leave it as it is."
            }
        };
        template
            .replace("{{name}}", &self.name)
            .replace("{{component}}", &self.component())
            .replace("{{source}}", self.source())
            .replace("{{commands}}", &self.commands().join("\n"))
            .replace("{{copied}}", copied)
    }
}

fn find_example(name: &str) -> Result<(&'static str, Language)> {
    let found = EXAMPLES.into_iter().find(|(known, _)| *known == name);
    found.with_context(|| {
        format!("there is no example `{name}`. {}", suggest(name, EXAMPLES.map(|(name, _)| name)))
    })
}
