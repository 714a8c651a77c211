//! Cuts a source file into chunks that follow its definitions, and lists the names that it defines and uses.
//!
//! `walk` visits the syntax tree once, as the tables in `languages` direct, and leaves `findings`.
//! `layout` turns those into chunks, and `cut` divides the ones that are too long.

mod bindings;
mod cut;
mod doc;
mod findings;
mod grammar;
mod item;
mod languages;
mod layout;
mod leads;
mod lines;
mod prose;
mod sketch;
mod walk;

pub use bindings::exports::inquest::plugin::chunking::{
    Chunk, Definition, Dependency, Outline, Reference, SourceFile,
};
use lines::Lines;
use walk::Walk;

/// Outlines one file. Its chunks are in order, do not overlap and cover every line.
///
/// # Errors
/// Only when a grammar cannot be loaded or the parser gives up. A syntax error is not one.
pub fn split(file: &SourceFile) -> Result<Outline, String> {
    let lines = Lines::new(&file.text);
    let Some(syntax) = languages::syntax_of(file) else {
        let mut outline = Outline {
            chunks: prose::chunks(&file.language, &lines),
            definitions: Vec::new(),
            references: Vec::new(),
            imports: Vec::new(),
        };
        sketch::fill(&mut outline, &file.language, &file.text);
        return Ok(outline);
    };
    let found = grammar::with(syntax, |table, parser| Walk::file(table, parser, &lines))
        .map_err(|reason| format!("could not parse {} as {}: {reason}", file.path, file.language))?;
    let chunks = if file.language == "markdown" {
        prose::sections(&found.headings, &lines, &found.seams)
    } else {
        layout::chunks(&found, &lines)
    };
    Ok(found.into_outline(chunks))
}
