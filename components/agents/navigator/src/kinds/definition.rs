//! "Where is `total` defined?", or a name alone: its definition, and a few of its callers and tests.

use inquest_sdk::{Host, QuestionKind, Span};

use super::relations;
use crate::commits;
use crate::search::{Citation, Search, place};
use crate::subject::Subject;
use crate::text::Text;

const COMMENT_LINES: u32 = 12;
const SHOWN_COMMENT_LINES: usize = 4;
const BODY_LINES: u32 = 16;

/// Returns whether the question is about one name and nothing else, and the map has it.
pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    let may_be = matches!(search.kind, QuestionKind::Where | QuestionKind::Explain | QuestionKind::Value);
    if !may_be || !search.reading.is_about_one_name() && search.reading.chosen_entry().is_none() {
        return Ok(false);
    }
    let Some(subject) = Subject::named(search)? else { return Ok(false) };
    let (repository, it) = (&subject.repository, &subject.definition);
    let is_value = matches!(it.kind.as_str(), "constant" | "variable" | "key" | "macro");
    if search.kind == QuestionKind::Value && !is_value {
        return Ok(false);
    }
    let start_line = it.line.saturating_sub(COMMENT_LINES).max(1);
    let around = Span {
        repository: repository.clone(),
        path: it.path.clone(),
        start_line,
        end_line: it.end_line.clamp(it.line, it.line + BODY_LINES),
    };
    let Some(evidence) = search.host.lines(&[around])?.pop().flatten() else { return Ok(false) };
    let text = Text::new(evidence, &search.topic);
    let signature = (it.line - start_line) as usize;
    if signature >= text.lines.len() {
        return Ok(false);
    }
    let comment = text.start_of_comment(signature);
    let comment = (comment..signature)
        .find(|&at| text.lines[at].is_quotable())
        .map(|start| start..signature.min(start + SHOWN_COMMENT_LINES));
    // The definition comes first, so that the answer leads with its name and line.
    let ranges = std::iter::once(signature..text.lines.len()).chain(comment);
    let mut citations = Vec::from_iter(ranges.map(|lines| Citation {
        span: text.span(&lines),
        reason: "answer",
        subject: it.symbol.clone(),
    }));
    citations.push(Citation::of(repository, it, "focus"));
    subject.report(search);
    search.achieved("definition_found", true);
    search.cite(citations)?;
    relations::cite_a_few_users(search, if is_value { "uses" } else { "callers" }, repository, place(it))?;
    let chunk = Vec::from_iter(search.host.read(&format!("{repository}:{}", it.path), it.line)?);
    search.choose(&chunk, "match", "");
    commits::choose(search, &chunk)?;
    Ok(true)
}
