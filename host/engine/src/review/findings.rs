//! A review as the `history` capability gives it to agents.

use inquest_pipeline::history::Finding;

use super::report::{Caller, Companion, Review, Reviewer, Test, Undone};
use crate::past::How;

const MOST_OF_A_KIND: usize = 15;

/// The most pressing kinds first.
pub(crate) fn findings(review: &Review) -> Vec<Finding> {
    let plain = |kind: &str, text: String| Finding { kind: kind.to_owned(), text, ..Finding::default() };
    let placed = |kind: &str, text: String, path: &str, line: u32, end_line: u32| {
        let line = if review.not_in_snapshot.contains(path) { 0 } else { line };
        Finding { path: path.to_owned(), line, end_line, ..plain(kind, text) }
    };
    let caller = |Caller { symbol, file_path, line, calls, left_behind, .. }: &Caller| {
        let holder = if symbol.is_empty() { file_path.clone() } else { format!("`{symbol}`") };
        let (kind, state) =
            if *left_behind { ("left-behind", ", and was not updated to match") } else { ("caller", "") };
        placed(kind, format!("{holder} calls `{calls}`{state}"), file_path, *line, *line)
    };
    let undone = |Undone { commit, subject, file_path, record, .. }: &Undone| Finding {
        commit: Some(record.clone()),
        ..plain(
            "undone",
            format!("The change takes lines of the fix {commit:.7} \"{subject}\" out of {file_path}"),
        )
    };
    let changed = review.changed.iter().map(|it| {
        let line = if it.change == How::Removed { 0 } else { it.line };
        placed(
            "changed",
            format!("`{}` in {} {}", it.symbol, it.file_path, it.what_happened()),
            &it.file_path,
            line,
            it.end_line,
        )
    });
    let test = |Test { file_path, name, line, reason }: &Test| {
        placed(
            "test",
            format!("Run {}: {reason}", format!("{file_path} {name}").trim_end()),
            file_path,
            *line,
            *line,
        )
    };
    let companion = |Companion { file_path, with, .. }: &Companion| {
        plain("companion", format!("{file_path} usually changes with {with}, and did not"))
    };
    let reviewer =
        |Reviewer { name, reason }: &Reviewer| plain("reviewer", format!("{name} could review it: {reason}"));
    let kinds: [Vec<Finding>; 8] = [
        changed.collect(),
        review.callers.iter().map(caller).collect(),
        review.undone.iter().map(undone).collect(),
        review.tests.iter().take(5).map(test).collect(),
        review
            .untested
            .iter()
            .map(|symbol| plain("untested", format!("No test reaches `{symbol}`")))
            .collect(),
        review.often_changed_with.iter().map(companion).collect(),
        review.reviewers.iter().map(reviewer).collect(),
        review.gaps.iter().map(|gap| plain("gap", gap.clone())).collect(),
    ];
    kinds.into_iter().flat_map(|of_kind| of_kind.into_iter().take(MOST_OF_A_KIND)).collect()
}
