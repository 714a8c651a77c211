//! "How long until an idle cart expires?": the value, followed through constants, and what overrides it.

use inquest_sdk::map::Edge;
use inquest_sdk::{Host, Span};

use crate::passages::{Passage, Ranking};
use crate::search::{Citation, Search, is_of_tests_or_examples, request};
use crate::text::shape;

const PLACES: usize = 6;
const LINES: usize = 39;
const MOST_CONSTANTS: usize = 2;
/// Of a constant's definition.
const MOST_LINES: u32 = 3;
/// The share of the question that the name of an environment variable must have.
const LEAST_SHARE_OF_OVERRIDE: f32 = 0.7;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let Some(first) = ranking.answer(search, PLACES, LINES)? else { return Ok(()) };
    let text = ranking.text(first.chunk);
    let line = &text.lines[first.focus].text;
    let value = shape::assignment(line).filter(|_| !text.is_prose).map_or(line.as_str(), |(_, value)| value);
    let mut citations = constants(search, ranking, &first, value)?;
    let is_literal =
        shape::has_number(value) || shape::has_truth_value(value) || !shape::strings(value).is_empty();
    search.achieved("value_found", is_literal || !citations.is_empty());

    let repository = &text.evidence.repository;
    let uses = request("uses", repository, format!("{}:{}", text.evidence.path, text.number(first.focus)));
    let mut listings =
        search.ask_map(&[uses, request("outline", repository, "environment".to_owned())])?.into_iter();
    let is_in_source = |edge: &&Edge| {
        edge.is_resolved
            && edge.role != "import"
            && !edge.holder.as_ref().is_some_and(is_of_tests_or_examples)
    };
    let cite =
        |edge: &Edge, reason| Citation::line(repository, &edge.path, edge.line, reason, &edge.to.symbol);
    if let Some(uses) = listings.next().flatten()
        && uses.target.is_some_and(|it| {
            it.line == text.number(first.focus) && text.lines[first.focus].defines.is_none()
        })
    {
        citations.extend(uses.edges.iter().find(is_in_source).map(|edge| cite(edge, "use")));
    }
    let weights = search.topic.by_rarity();
    let is_named_so =
        |edge: &&Edge| weights.share(search.topic.matched(&edge.to.symbol)) >= LEAST_SHARE_OF_OVERRIDE;
    if let Some(environment) = listings.next().flatten() {
        citations.extend(
            environment
                .edges
                .iter()
                .filter(is_in_source)
                .find(is_named_so)
                .map(|edge| cite(edge, "override")),
        );
    }
    search.cite(citations)
}

/// Where the constants are set that a value is made of.
fn constants(
    search: &Search<impl Host>,
    ranking: &Ranking,
    first: &Passage,
    value: &str,
) -> Result<Vec<Citation>, String> {
    let text = ranking.text(first.chunk);
    if !text.lines[first.focus].is_code() || text.is_prose {
        return Ok(Vec::new());
    }
    let is_constant = |name: &&str| {
        shape::is_constant(name)
            || name.to_lowercase().starts_with("default") && name.len() > "defaults".len()
    };
    let names = shape::names(value).filter(is_constant).take(MOST_CONSTANTS);
    let requests =
        Vec::from_iter(names.map(|name| request("find", &text.evidence.repository, name.to_owned())));
    let mut citations = Vec::new();
    for listing in search.ask_map(&requests)?.into_iter().flatten() {
        let mut all = Vec::from_iter(listing.target.into_iter().chain(listing.others));
        let in_same_file = all.iter().position(|it| it.path == text.evidence.path);
        let Some(it) = in_same_file
            .or((!listing.is_ambiguous && !all.is_empty()).then_some(0))
            .map(|at| all.swap_remove(at))
        else {
            continue;
        };
        if matches!(it.kind.as_str(), "constant" | "variable" | "field" | "macro")
            && (it.path != text.evidence.path || it.line != text.number(first.focus))
        {
            let end_line = it.end_line.clamp(it.line, it.line + MOST_LINES - 1);
            let span = Span { repository: listing.repository, path: it.path, start_line: it.line, end_line };
            citations.push(Citation { span, reason: "constant", subject: it.symbol });
        }
    }
    Ok(citations)
}
