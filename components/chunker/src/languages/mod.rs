//! Chooses the table of rules for a file.

mod bash;
mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod markdown;
mod php;
mod python;
mod ruby;
mod rust;
mod scala;
mod swift;

use crate::SourceFile;
use crate::grammar::Syntax;

/// None for a file that is cut without a grammar.
pub fn syntax_of(file: &SourceFile) -> Option<&'static Syntax> {
    Some(match file.language.as_str() {
        _ if file.text.is_empty() => return None,
        "bash" => &bash::BASH,
        "c" if c::is_cpp_header(file) => &c::CPP,
        "c" => &c::C,
        "cpp" => &c::CPP,
        "csharp" => &csharp::CSHARP,
        "go" => &go::GO,
        "java" => &java::JAVA,
        "javascript" => &javascript::JAVASCRIPT,
        "kotlin" => &kotlin::KOTLIN,
        "markdown" => &markdown::MARKDOWN,
        "php" => &php::PHP,
        "python" => &python::PYTHON,
        "ruby" => &ruby::RUBY,
        "rust" => &rust::RUST,
        "scala" => &scala::SCALA,
        "swift" => &swift::SWIFT,
        "tsx" => &javascript::TSX,
        "typescript" => &javascript::TYPESCRIPT,
        _ => return None,
    })
}

/// What a table of rules is written with.
mod prelude {
    pub use tree_sitter::Node;

    pub use crate::findings::Use;
    pub use crate::grammar::Rule::*;
    pub use crate::grammar::Step::*;
    pub use crate::grammar::{ByKind, Field, Rule, Step, Syntax, child_of_kind, children};
    pub use crate::item::Kind;
    pub use crate::walk::{Place, Walk};
}
