//! Adds what the outside code graph knows of a definition, for a stage that is granted it.

use inquest_sdk::{Case, Evidence, Host, QuestionKind, Relation, short_name};

use crate::search::{ALL, Citation, Search, is_test};
use crate::subject::Subject;
use crate::text::{Text, shape};

/// How many calls away a change is followed.
const IMPACT_DEPTH: u32 = 5;

/// Returns whether the graph knew of any. Trouble with it is a gap and no failure, since the map can answer too.
pub fn choose_relations(search: &mut Search<impl Host>, subject: &Subject) -> Result<bool, String> {
    let symbol = &subject.definition.symbol;
    let Some(definition) = search
        .host
        .read(&format!("{}:{}", subject.repository, subject.definition.path), subject.definition.line)?
    else {
        return Ok(false);
    };
    if search.case.granted("graph_write") {
        refresh(search, &subject.repository);
    }
    let walked = match search.kind {
        QuestionKind::Callees => search.host.callees(&definition.id, symbol, 1, ALL),
        QuestionKind::Impact => search.host.callers(&definition.id, symbol, IMPACT_DEPTH, ALL),
        QuestionKind::Callers | QuestionKind::Tested => search.host.callers(&definition.id, symbol, 1, ALL),
        _ => return Ok(false),
    };
    let relations = match walked {
        Ok(relations) => relations,
        Err(reason) => {
            search.note_gap(format!("The code graph was not used: {reason}"));
            return Ok(false);
        }
    };
    search.findings.gaps.extend(relations.gaps);
    let mut citations =
        Vec::from_iter(relations.found.into_iter().flat_map(|relation| cite(search, relation)));
    citations.sort_by_key(|citation| {
        ["caller", "impact", "test"].iter().position(|reason| *reason == citation.reason)
    });
    let has_any = !citations.is_empty();
    search.achieved("list_has_entries", has_any);
    search.cite(citations)?;
    Ok(has_any)
}

/// The lines on which it makes its call. One that is made under another name shows the caller's signature.
fn cite(search: &Search<impl Host>, Relation { evidence, name, hops, via }: Relation) -> Vec<Citation> {
    let (reason, subject) = reason_and_subject(search.kind, &evidence, hops, &name, via);
    let text = Text::new(evidence, &search.topic);
    let is_call = |at: &usize| {
        let line = &text.lines[*at];
        line.is_code()
            && !shape::is_import(&line.text)
            && shape::has_name(&line.text, &subject)
            && (line.defines.as_ref() == Some(&subject)) == (reason == "callee")
    };
    let mut lines = Vec::from_iter((0..text.lines.len()).filter(is_call));
    if lines.is_empty() {
        lines.extend(text.lines.iter().position(|line| line.defines.is_some()));
    }
    lines
        .into_iter()
        .map(|at| Citation { span: text.span(&(at..at + 1)), reason, subject: subject.clone() })
        .collect()
}

fn reason_and_subject(
    kind: QuestionKind,
    evidence: &Evidence,
    hops: u32,
    name: &str,
    via: String,
) -> (&'static str, String) {
    match () {
        () if kind == QuestionKind::Callees => ("callee", short_name(name).to_owned()),
        () if is_test(evidence) => ("test", via),
        () if hops > 1 => ("impact", via),
        () => ("caller", via),
    }
}

fn refresh(search: &mut Search<impl Host>, repository: &str) {
    let arguments = inquest_sdk::serde_json::json!({ "repoPath": repository }).to_string();
    if let Err(reason) = search.host.graph_call("codebase_index_repository", &arguments) {
        search.note_gap(format!("The code graph was not refreshed: {reason}"));
    }
}
