//! Picks the paragraphs of a README that say what the project is.

use std::ops::Range;

use inquest_sdk::words;

use crate::text::Text;

/// The description is among this many paragraphs.
const FIRST_PARAGRAPHS: usize = 6;
/// What each paragraph before it takes from a paragraph's score.
const COST_OF_PLACE: f32 = 0.1;
const DEFINING: [&str; 4] = [" is a ", " is an ", " is the ", " provides "];
const APPEALING: [&str; 5] = ["support us", "supporting", "supported by", "volunteer", "thanks to"];
/// A section goes on describing if its heading has one of these.
const DESCRIBING: [&str; 9] =
    ["feature", "about", "overview", "what", "why", "intro", "goal", "highlight", "descri"];

/// The description first, and then those that go on with it. `summary` is what the manifest says, if anything.
pub fn description(text: &Text, paragraphs: &[Range<usize>], summary: &str) -> Vec<Range<usize>> {
    let wanted = words::terms(summary);
    let score = |place: usize| {
        let prose = text.excerpt(&paragraphs[place]).text.to_lowercase().replace('\n', " ");
        let has_any = |phrases: &[&str]| f32::from(phrases.iter().any(|phrase| prose.contains(phrase)));
        let shared = words::terms(&prose).intersection(&wanted).count() as f32 / wanted.len().max(1) as f32;
        shared + 0.25 * has_any(&DEFINING) - has_any(&APPEALING) - COST_OF_PLACE * place as f32
    };
    let places = 0..paragraphs.len().min(FIRST_PARAGRAPHS);
    let Some(best) = places.max_by(|&a, &b| score(a).total_cmp(&score(b))) else { return Vec::new() };

    let heading = |lines: &Range<usize>| text.lines[lines.start].parent;
    let is_describing = |lines: &&Range<usize>| {
        let title = heading(lines).map(|at| text.lines[at].text.to_lowercase()).unwrap_or_default();
        heading(lines) == heading(&paragraphs[best]) || DESCRIBING.iter().any(|word| title.contains(word))
    };
    paragraphs[best..].iter().filter(is_describing).cloned().collect()
}
