//! Why: the sentence that gives the reason, the code, the commit that decided it, and how it changed.

use inquest_sdk::{Case, CaseFile, Claim, Selection};

use crate::commits::{self, quoted};
use crate::quotes::describe;
use crate::verbatim;
use crate::verbatim::Shape;

/// A commit with less chance than this touched the code, but may not have decided anything.
const DECISIVE: f64 = 0.4;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let chosen = |reason: &'static str| case.findings.selections.iter().filter(move |it| it.reason == reason);
    let decided = commits::chosen(case, "decided");
    let reason = chosen("reason").next();
    reason.or(chosen("code").next()).or(chosen("decided").next()).or(chosen("remark").next())?;
    let is_decisive = decided.first().is_some_and(|(_, commit)| commit.score >= DECISIVE);
    let lead = match (reason.and_then(|reason| said(case, reason)), decided.first().filter(|_| is_decisive)) {
        (Some(lead), _) => lead,
        (None, Some((_, commit))) => format!(
            "No reason was recorded. It was decided in {}, which says only {}.",
            commits::describe(case, commit),
            quoted(commits::subject(commit))
        ),
        (None, None) => "No reason was found in a comment, the docs or a commit.".to_owned(),
    };

    let mut claims = Vec::from_iter(reason.and_then(|reason| cite(case, "Reason", reason)));
    claims.extend(chosen("code").filter_map(|code| cite(case, "Code", code)));
    claims.extend(commits::cite_all(case, "decided", if is_decisive { "Decided in" } else { "Possibly" }));
    claims.extend(commits::cite_all(case, "related", "Related"));
    claims.extend(chosen("remark").filter_map(|remark| cite(case, "See also", remark)));
    claims.extend(commits::cite_all(case, "merge", "Merged in"));
    claims.extend(verbatim::claims(case, ""));
    let mut claims = without_repeats(claims);
    claims.extend(commits::timeline(case));
    Some(Shape { lead, claims })
}

/// The reason in its own words, and where they are.
fn said(case: &CaseFile, reason: &Selection) -> Option<String> {
    if let Some(commit) = commits::with_id(case, &reason.id) {
        let words = commits::passage(reason, &commit.message)?;
        return Some(format!("{} says commit {}.", quoted(words), commits::describe(case, commit)));
    }
    let evidence = case.evidence_with_id(&reason.id)?;
    let lines = commits::passage(reason, evidence.content.as_deref()?)?.lines();
    let is_marker = |mark: char| mark.is_whitespace() || "/*#!\">-:".contains(mark);
    let words: Vec<&str> =
        lines.map(|line| line.trim_start_matches(is_marker).trim_end_matches(['*', '/', '"'])).collect();
    let source = match (evidence.kind.as_str(), evidence.purpose.as_str()) {
        ("discussion", _) => evidence.name.clone(),
        (_, "docs") => evidence.path.clone(),
        _ => format!("a comment in {}", describe(evidence)),
    };
    Some(format!("{} says {source}.", quoted(&words.join(" "))))
}

fn cite(case: &CaseFile, heading: &str, selection: &Selection) -> Option<Claim> {
    if let Some(commit) = commits::with_id(case, &selection.id) {
        return commits::cite(case, heading, selection, commit);
    }
    let evidence = case.evidence_with_id(&selection.id)?;
    let whole = verbatim::whole(heading, evidence, format!("{} bears on it", describe(evidence)))?;
    let part =
        commits::passage(selection, evidence.content.as_deref()?).filter(|_| evidence.kind == "discussion");
    Some(part.map_or(whole.clone(), |quote| Claim { quote: quote.to_owned(), ..whole }))
}

/// Drops a claim whose quote an earlier one has.
fn without_repeats(claims: Vec<Claim>) -> Vec<Claim> {
    let mut kept: Vec<Claim> = Vec::new();
    for claim in claims {
        let is_from_same =
            |earlier: &Claim| earlier.evidence == claim.evidence || claim.evidence.starts_with('E');
        if !kept.iter().any(|earlier| is_from_same(earlier) && earlier.quote.contains(&claim.quote)) {
            kept.push(claim);
        }
    }
    kept
}
