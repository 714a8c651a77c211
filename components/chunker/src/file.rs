//! Takes one file from its text to its outline and its facts.

use inquest_contract::chunking::{Outline, SourceFile};
use inquest_contract::mapping::Facts;

use crate::lines::Lines;
use crate::walk::Walk;
use crate::{facts, languages, layout, loaded, prose, sketch};

/// Outlines one file. Its chunks are in order, do not overlap and cover every line.
///
/// # Errors
/// Only when a grammar cannot be loaded or the parser gives up. A syntax error is not one.
pub fn split(file: &SourceFile) -> Result<Outline, String> {
    read(file, false).map(|(outline, _)| outline)
}

/// What [`split`] gives, and the file's facts. A language with no rules has none.
pub fn describe(file: &SourceFile) -> Result<(Outline, Facts), String> {
    read(file, true)
}

fn read(file: &SourceFile, wants_facts: bool) -> Result<(Outline, Facts), String> {
    let lines = Lines::new(&file.text);
    let Some(syntax) = languages::syntax_of(file) else {
        let mut outline = Outline { chunks: prose::chunks(&file.language, &lines), ..Outline::default() };
        sketch::fill(&mut outline, &file.language, &file.text);
        return Ok((outline, Facts::default()));
    };
    let parsed = loaded::with(syntax, |language| {
        let tree = language.parser.parse(lines.text, None).ok_or("the parser gave up")?;
        let found = Walk::file(&language.table, &mut language.parser, &lines, &tree);
        if !wants_facts || syntax.facts.is_empty() {
            return Ok((found, Facts::default()));
        }
        let facts = facts::read(&language.rules, &tree, &found.reparsed, &lines);
        Ok((found, facts))
    });
    let (found, facts) =
        parsed.map_err(|reason| format!("could not parse {} as {}: {reason}", file.path, file.language))?;
    let chunks = if file.language == "markdown" {
        prose::sections(&found.headings, &lines, &found.seams)
    } else {
        layout::chunks(&found, &lines)
    };
    Ok((found.into_outline(chunks), facts))
}
