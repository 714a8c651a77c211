//! Which languages are built into each component. The host compiles a pack when a file first needs it.

use inquest_contract::chunking::SourceFile;

use super::prelude::Syntax;
use super::{
    bash, by_facts, c, csharp, go, java, javascript, kotlin, markdown, php, python, ruby, rust, scala, swift,
};

/// Grammars, by the host's names for their languages. A pack cuts any other language without one.
pub struct Pack(&'static [(&'static str, &'static Syntax)]);

/// What nearly every repository needs, and the grammars that are too small to be worth a pack.
pub static COMMON: Pack = Pack(&[
    ("go", &go::GO),
    ("json", &by_facts::JSON),
    ("markdown", &markdown::MARKDOWN),
    ("python", &python::PYTHON),
    ("toml", &by_facts::TOML),
    ("yaml", &by_facts::YAML),
]);
pub static C: Pack = Pack(&[("c", &c::C), ("cpp", &c::CPP)]);
pub static CSHARP: Pack = Pack(&[("csharp", &csharp::CSHARP)]);
pub static JAVASCRIPT: Pack = Pack(&[
    ("javascript", &javascript::JAVASCRIPT),
    ("svelte", &javascript::TYPESCRIPT),
    ("tsx", &javascript::TSX),
    ("typescript", &javascript::TYPESCRIPT),
    ("vue", &javascript::TYPESCRIPT),
]);
pub static JVM: Pack = Pack(&[("java", &java::JAVA), ("kotlin", &kotlin::KOTLIN), ("scala", &scala::SCALA)]);
pub static MOBILE: Pack =
    Pack(&[("dart", &by_facts::DART), ("objc", &by_facts::OBJC), ("swift", &swift::SWIFT)]);
pub static OTHERS: Pack = Pack(&[
    ("elixir", &by_facts::ELIXIR),
    ("haskell", &by_facts::HASKELL),
    ("r", &by_facts::R),
    ("zig", &by_facts::ZIG),
]);
pub static RUST: Pack = Pack(&[("rust", &rust::RUST)]);
pub static SCRIPTS: Pack = Pack(&[("lua", &by_facts::LUA), ("php", &php::PHP), ("ruby", &ruby::RUBY)]);
pub static SHELL: Pack =
    Pack(&[("bash", &bash::BASH), ("protobuf", &by_facts::PROTOBUF), ("terraform", &by_facts::HCL)]);

static ALL: [&Pack; 10] =
    [&COMMON, &C, &CSHARP, &JAVASCRIPT, &JVM, &MOBILE, &OTHERS, &RUST, &SCRIPTS, &SHELL];

impl Pack {
    /// For native programs. In a component this would bring every grammar in.
    pub fn for_language(language: &str) -> &'static Self {
        ALL.into_iter().find(|pack| pack.0.iter().any(|(name, _)| *name == language)).unwrap_or(&COMMON)
    }

    /// None for a file that is cut without a grammar.
    pub(crate) fn syntax_of(&self, file: &SourceFile) -> Option<&'static Syntax> {
        let language = match file.language.as_str() {
            _ if file.text.is_empty() => return None,
            "c" if c::is_cpp_header(file) => "cpp",
            // MATLAB's files end in `.m` too.
            "objc" if !file.text.lines().any(|line| line.starts_with(['@', '#'])) => return None,
            language => language,
        };
        self.0.iter().find(|(name, _)| *name == language).map(|(_, syntax)| *syntax)
    }
}
