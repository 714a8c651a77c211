//! The parts of an answer that plain text and Markdown both show.

use inquest_pipeline::reply::{Answer, Claim, Commit};

use crate::terminal;

/// Enough of a trace's id to find it by.
pub fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

pub(super) fn quoted_commit<'a>(reply: &'a Answer, claim: &Claim) -> Option<&'a Commit> {
    reply.commits.iter().find(|commit| Some(&commit.hash) == claim.commit.as_ref())
}

pub(super) fn subject(commit: &Commit) -> &str {
    commit.message.lines().next().unwrap_or_default()
}

/// How the answer came about: `3 of 3 quotes verified · no model used`.
pub(super) fn basis(reply: &Answer) -> String {
    let verified = reply.claims.iter().filter(|claim| claim.verified).count();
    let quotes = (!reply.claims.is_empty())
        .then(|| format!("{verified} of {} verified", terminal::count(reply.claims.len(), "quote")));
    let models = if reply.models.is_empty() { "no model used".to_owned() } else { reply.models.join(", ") };
    quotes.into_iter().chain([models]).collect::<Vec<_>>().join(" · ")
}

/// What a reader must know besides the answer, each with a label.
pub(super) fn caveats(reply: &Answer) -> Vec<(&'static str, String)> {
    let mut caveats = Vec::new();
    let scope = if reply.repositories.len() > 1 { "these repositories" } else { "this repository" };
    if !reply.found && !reply.extractive {
        caveats.push(("Not found", format!("Nothing in {scope} matches the question well")));
    }
    if !reply.absent_words.is_empty() && (reply.found || !reply.extractive) {
        let verb = if reply.absent_words.len() == 1 { "appears" } else { "appear" };
        caveats.push((
            "Not found",
            format!("\"{}\" {verb} nowhere in the indexed files", reply.absent_words.join("\", \"")),
        ));
    }
    if !reply.unknown_names.is_empty() {
        caveats.push((
            "Doubtful",
            format!("The answer names `{}`, not found in {scope}", reply.unknown_names.join("`, `")),
        ));
    }
    if reply.found || !reply.extractive {
        caveats.extend(reply.known_gaps.iter().map(|gap| ("Gaps", gap.clone())));
    }
    for group in reply.failures.chunk_by(|a, b| a.cause == b.cause) {
        let stages: Vec<&str> = group.iter().map(|failure| failure.stage.as_str()).collect();
        let noun = if stages.len() == 1 { "Stage" } else { "Stages" };
        caveats.push(("Degraded", format!("{noun} `{}` failed: {}", stages.join("`, `"), group[0].cause)));
    }
    caveats.extend(reply.warnings.iter().map(|warning| ("Note", warning.clone())));
    caveats
}
