//! Tests of the chunker, run as the component that it is in the product.

mod coverage;
mod layout;
mod sketch;
mod snapshots;

use std::path::Path;
use std::sync::LazyLock;

use inquest_contract::chunking::{Outline, SourceFile};
use inquest_runtime::Runtime;

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::new(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/components")).unwrap());

/// The language of each file `fixtures/cart.*`, by its extension.
const LANGUAGES: &[(&str, &str)] = &[
    ("adoc", "asciidoc"),
    ("c", "c"),
    ("cpp", "cpp"),
    ("cs", "csharp"),
    ("go", "go"),
    ("h", "c"),
    ("java", "java"),
    ("js", "javascript"),
    ("kt", "kotlin"),
    ("md", "markdown"),
    ("php", "php"),
    ("py", "python"),
    ("rb", "ruby"),
    ("rs", "rust"),
    ("rst", "rst"),
    ("scala", "scala"),
    ("sh", "bash"),
    ("swift", "swift"),
    ("ts", "typescript"),
    ("tsx", "tsx"),
];

fn fixture(extension: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/cart.{extension}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// Splits a text, and checks the rules that hold for every outline.
fn outline(extension: &str, text: &str) -> Outline {
    let language = LANGUAGES.iter().find(|(known, _)| *known == extension).map_or("text", |(_, name)| name);
    let file = SourceFile { path: format!("cart.{extension}"), language: language.into(), text: text.into() };
    let outline = RUNTIME
        .embedded_chunker(inquest_guests::GUESTS.chunker(&file.language))
        .unwrap()
        .describe(&file)
        .unwrap()
        .0;
    coverage::check(&outline, &file);
    outline
}
