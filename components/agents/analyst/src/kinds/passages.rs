//! Where, value, explain and issue: the passage that fits best, and those that come near it.

use inquest_sdk::{Case, CaseFile, Evidence, QuestionKind, Reading};

use super::telling;
use crate::lines;
use crate::quotes::describe;
use crate::verbatim::{self, Shape, code, content, first_sentence};

const LONGEST_LINE: usize = 160;
const LONGEST_SENTENCES: usize = 300;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let answers = case.chosen_as("answer");
    let (_, best) = *answers.first()?;
    let focus = case.chosen_as("focus").first().map_or(best, |(_, line)| *line);
    let place = describe(focus);
    let answers = Vec::from_iter(answers.iter().map(|(_, evidence)| *evidence));
    let line = words_at(focus, &answers);
    let (heading, lead) = match Reading::new(&case.question).kind() {
        QuestionKind::Issue => ("Look at", format!("Look first at {place}.")),
        _ if focus.purpose == "docs" => ("Described", format!("{place} says: {line}")),
        // A constant is its own place, and the line has named it already.
        QuestionKind::Value if focus.name.rsplit('.').next().is_some_and(|name| line.contains(name)) => {
            ("Set in", value(case, &line, &focus.path))
        }
        QuestionKind::Value => ("Set in", value(case, &line, &place)),
        QuestionKind::Where => ("Found in", format!("In {place}: {line}")),
        _ => ("Defined", summary(case, &answers, &place, &line)),
    };
    Some(Shape { lead, claims: verbatim::claims(case, heading) })
}

/// What the best line says, in backticks.
fn words_at(focus: &Evidence, answers: &[&Evidence]) -> String {
    let holds_it =
        |it: &&Evidence| it.path == focus.path && (it.start_line..=it.end_line).contains(&focus.start_line);
    let passage = answers.iter().copied().find(holds_it).unwrap_or(focus);
    let (text, at) =
        (passage.content.as_deref().unwrap_or_default(), (focus.start_line - passage.start_line) as usize);
    if focus.purpose == "docs" {
        return code(telling::sentences(text, at).as_deref().unwrap_or(content(focus)), LONGEST_SENTENCES);
    }
    let line = telling::line_of_code(text, at).unwrap_or(content(focus));
    code(line.trim_end_matches([',', ';', '{', ' ']), LONGEST_LINE)
}

/// The line that sets it, followed through a constant.
fn value(case: &CaseFile, line: &str, place: &str) -> String {
    let mut lead = format!("{line}, in {place}");
    for (_, constant) in case.chosen_as("constant") {
        lead += &format!(", with {}", code(content(constant).trim_end_matches([',', ';']), LONGEST_LINE));
    }
    for (variable, _) in case.chosen_as("override") {
        lead +=
            &format!(". The environment variable {} may override it", code(&variable.subject, LONGEST_LINE));
    }
    lead + "."
}

/// What the definition's comment says of it, or else the line that fits best.
fn summary(case: &CaseFile, passages: &[&Evidence], place: &str, line: &str) -> String {
    let comment = passages.iter().find_map(|evidence| {
        let lines = lines::read(evidence, &case.keywords);
        let comment = lines
            .iter()
            .skip_while(|line| !line.is_comment || !line.is_quotable())
            .take_while(|line| line.is_comment);
        Some(Vec::from_iter(comment.map(|line| line.text)).join("\n")).filter(|comment| !comment.is_empty())
    });
    match comment {
        Some(comment) => format!("{place}: {}", first_sentence(&comment)),
        None => format!("In {place}: {line}"),
    }
}
