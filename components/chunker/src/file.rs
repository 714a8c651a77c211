//! Takes one file from its text to its outline and its facts.

use inquest_contract::chunking::{Outline, SourceFile};
use inquest_contract::mapping::Facts;

use crate::languages::packs::Pack;
use crate::lines::Lines;
use crate::loaded::{self, Loaded};
use crate::walk::Walk;
use crate::{component, facts, from_facts, layout, prose, sketch};

/// A larger file of JSON, TOML or YAML is data, and its keys are not settings.
const MAX_SETTINGS_BYTES: usize = 32 << 10;

/// A file's outline, whose chunks are in order and cover every line once, and its facts if its language has rules.
///
/// # Errors
/// Only when a grammar cannot be loaded or the parser gives up. A syntax error is not one.
pub fn describe(pack: &Pack, file: &SourceFile) -> Result<(Outline, Facts), String> {
    let lines = Lines::new(&file.text);
    let is_settings = matches!(file.language.as_str(), "json" | "toml" | "yaml");
    let syntax = pack.syntax_of(file).filter(|_| !is_settings || file.text.len() <= MAX_SETTINGS_BYTES);
    let Some(syntax) = syntax else { return Ok((without_grammar(file, &lines), Facts::default())) };
    let described = loaded::with(syntax, |language| {
        if !is_settings {
            return with_grammar(language, file, &lines);
        }
        let tree = language.parser.parse(lines.text, None).ok_or("the parser gave up")?;
        Ok((without_grammar(file, &lines), facts::read(&language.rules, &tree, &[], &lines, &[])))
    });
    described.map_err(|reason| format!("could not parse {} as {}: {reason}", file.path, file.language))
}

fn without_grammar(file: &SourceFile, lines: &Lines) -> Outline {
    let mut outline = Outline { chunks: prose::chunks(&file.language, lines), ..Outline::default() };
    sketch::fill(&mut outline, &file.language, &file.text);
    outline
}

fn with_grammar(language: &mut Loaded, file: &SourceFile, lines: &Lines) -> Result<(Outline, Facts), String> {
    let (scripts, markup) = component::divide(&file.language, lines);
    language.parser.set_included_ranges(&scripts).map_err(|error| error.to_string())?;
    let tree = language.parser.parse(lines.text, None).ok_or("the parser gave up")?;
    let mut found = Walk::file(&language.table, &mut language.parser, lines, &tree);
    if file.language == "markdown" {
        let chunks = prose::sections(&found.headings, lines, &found.seams);
        return Ok((found.into_outline(chunks), Facts::default()));
    }
    let facts = facts::read(&language.rules, &tree, &found.reparsed, lines, &markup);
    if language.syntax.names.is_empty() {
        from_facts::fill(&mut found, &facts);
    }
    let chunks = layout::chunks(&found, lines);
    let outline = found.into_outline(chunks);
    Ok((outline, facts))
}
