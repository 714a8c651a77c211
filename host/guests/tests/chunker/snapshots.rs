//! The whole outline of one small file in each language.

use inquest_contract::chunking::Outline;

use crate::{LANGUAGES, fixture, outline};

#[test]
fn each_language_is_outlined_as_recorded() {
    for (extension, _) in LANGUAGES {
        insta::assert_snapshot!(*extension, render(&outline(extension, &fixture(extension))));
    }
}

fn render(outline: &Outline) -> String {
    let mut rows = vec!["chunks".to_owned()];
    for chunk in &outline.chunks {
        let doc = if chunk.doc.is_empty() { String::new() } else { format!("{:?}", chunk.doc) };
        rows.push(format!("  {}-{} {} {} {doc}", chunk.start_line, chunk.end_line, chunk.kind, chunk.name));
    }
    rows.push("definitions".into());
    for it in &outline.definitions {
        rows.push(format!("  {}-{} {} {} ({})", it.line, it.end_line, it.kind, it.qualified_name, it.name));
    }
    rows.push("references".into());
    for line in outline.references.chunk_by(|a, b| a.line == b.line) {
        let uses: Vec<_> = line.iter().map(|it| format!("{} {}", it.kind, it.name)).collect();
        rows.push(format!("  {} {}", line[0].line, uses.join(", ")));
    }
    rows.push("imports".into());
    for import in &outline.imports {
        rows.push(format!("  {} {} {}", import.line, import.module, import.names.join(", ")));
    }
    rows.iter().map(|row| row.trim_end()).collect::<Vec<_>>().join("\n")
}
