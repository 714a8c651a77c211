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
mod prelude;
mod python;
mod ruby;
mod rust;
mod scala;
mod swift;

use inquest_contract::chunking::SourceFile;

use prelude::Syntax;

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
