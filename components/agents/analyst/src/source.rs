//! Picks the lines of source that matter: a definition, its summary, and what the question asks about.

use std::ops::Range;

use inquest_sdk::{CaseFile, Claim, Evidence, Keyword};

use crate::lines::{self, Line};
use crate::quotes::{claim, describe, line_claim, quote};

/// A definition with no more lines of code than this is shown whole.
const WHOLE_BODY: usize = 5;
const MOST_SUMMARY_LINES: usize = 3;
/// How many lines of the main evidence are quoted for having the question's words.
const MOST_MATCHING_LINES: usize = 4;
/// What an import and a comment count for, where a line of code counts 1.
const IMPORT_WEIGHT: f64 = 0.3;
const COMMENT_WEIGHT: f64 = 0.7;
/// A line is quoted only if it adds more than this share of what the best line added.
const LEAST_GAIN: f64 = 0.25;
const SEE_ALSO: &str = "See also";

/// Claims on the evidence that the answer leads with. `symbol` is one that it defines and the question names.
pub fn main(case: &CaseFile, evidence: &Evidence, symbol: Option<&str>) -> Vec<Claim> {
    let lines = lines::read(evidence, &case.keywords);
    let signature = lines::signature(evidence, symbol, &lines);
    let heading = match (signature, evidence.purpose.as_str()) {
        (_, "docs") => "Described",
        (Some(_), _) => "Defined",
        (None, _) => "Found in",
    };
    let name = describe(evidence);
    let mut claims = Vec::new();
    let mut quoted = Vec::new();
    if let Some(place) = signature {
        claims.push(line_claim(heading, evidence, format!("{name} is defined here"), &lines[place]));
        quoted.push(place);
    }
    if let Some(range) = summary(&lines, signature) {
        claims.push(claim(
            heading,
            &evidence.id,
            format!("The summary of {name}"),
            &quote(&lines[range.clone()]),
        ));
        quoted.extend(range);
    }
    for place in short_body(&lines, signature) {
        claims.push(line_claim(heading, evidence, format!("The body of {name}"), &lines[place]));
        quoted.push(place);
    }
    for place in matching_lines(&lines, &case.keywords, &quoted, MOST_MATCHING_LINES) {
        claims.push(mention(case, heading, evidence, &lines[place]));
    }
    if claims.is_empty() {
        claims.extend(first_line(heading, evidence, &lines));
    }
    claims
}

/// Claims on evidence that follows the main one.
pub fn related(case: &CaseFile, evidence: &Evidence, symbol: Option<&str>) -> Vec<Claim> {
    if symbol.is_some() {
        return main(case, evidence, symbol).into_iter().take(2).collect();
    }
    let lines = lines::read(evidence, &case.keywords);
    match matching_lines(&lines, &case.keywords, &[], 1).first() {
        Some(&place) => vec![mention(case, SEE_ALSO, evidence, &lines[place])],
        None => Vec::from_iter(first_line(SEE_ALSO, evidence, &lines)),
    }
}

/// The first sentence of the doc comment, which stands before the signature or is a docstring after it.
fn summary(lines: &[Line<'_>], signature: Option<usize>) -> Option<Range<usize>> {
    let start = summary_start(lines, signature)?;
    let mut end = start;
    for line in lines[start..].iter().take(MOST_SUMMARY_LINES) {
        let is_tag = line.prose().starts_with(['@', ':']);
        if !is_prose(line) || is_tag {
            break;
        }
        end += 1;
        if line.prose().ends_with(['.', '。']) || line.prose().contains(". ") {
            break;
        }
    }
    (end > start).then_some(start..end)
}

fn summary_start(lines: &[Line<'_>], signature: Option<usize>) -> Option<usize> {
    let Some(signature) = signature else {
        // With no definition, only a comment at the very top describes the whole.
        return lines.iter().take(2).position(is_prose);
    };
    let blank_above = lines[..signature].iter().rposition(|line| line.text.trim().is_empty());
    let from = blank_above.map_or(0, |blank| blank + 1);
    let start = from + lines[from..].iter().position(is_prose)?;
    let is_docstring = || lines[start - 1..=start].iter().any(|line| line.text.contains("\"\"\""));
    (start <= signature || is_docstring()).then_some(start)
}

fn is_prose(line: &Line<'_>) -> bool {
    line.is_comment && line.is_quotable()
}

/// The lines of code after the signature, if they are few enough to show them all.
fn short_body(lines: &[Line<'_>], signature: Option<usize>) -> Vec<usize> {
    let Some(signature) = signature else { return Vec::new() };
    let is_code = |at: &usize| !lines[*at].is_comment && lines[*at].is_quotable();
    let body: Vec<usize> = (signature + 1..lines.len()).filter(is_code).collect();
    if body.len() <= WHOLE_BODY { body } else { Vec::new() }
}

/// Up to `most` lines, in order. Each is chosen for the words of the question that it adds to those shown.
fn matching_lines(
    lines: &[Line<'_>],
    keywords: &[Keyword],
    already_quoted: &[usize],
    most: usize,
) -> Vec<usize> {
    let mut shown = already_quoted.to_vec();
    let mut best_gain = 0.0_f64;
    for _ in 0..most {
        // In reverse, so that the first of equally good lines wins.
        let open = (0..lines.len()).rev().filter(|at| !shown.contains(at) && lines[*at].is_quotable());
        let gains = open.map(|at| (at, gain(&lines[at], lines, &shown, keywords)));
        let Some((place, gain)) = gains.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
        if gain <= best_gain * LEAST_GAIN {
            break;
        }
        best_gain = best_gain.max(gain);
        shown.push(place);
    }
    let mut chosen = shown.split_off(already_quoted.len());
    chosen.sort_unstable();
    chosen
}

/// How much of the question a line adds to the lines that are shown.
fn gain(line: &Line<'_>, lines: &[Line<'_>], shown: &[usize], keywords: &[Keyword]) -> f64 {
    let mut gain = 0.0;
    for keyword in &line.keywords {
        let times_shown = shown.iter().filter(|&&at| lines[at].keywords.contains(keyword)).count();
        // Code that repeats a word shows what is done with it. A comment that does adds nothing.
        if !line.is_comment || times_shown == 0 {
            gain += keywords[*keyword].weight / (1 + 2 * times_shown) as f64;
        }
    }
    let start = line.text.trim_start();
    if ["import ", "from ", "use ", "#include"].iter().any(|word| start.starts_with(word)) {
        gain * IMPORT_WEIGHT
    } else if line.is_comment {
        gain * COMMENT_WEIGHT
    } else {
        gain
    }
}

fn mention(case: &CaseFile, heading: &str, evidence: &Evidence, line: &Line<'_>) -> Claim {
    let words: Vec<&str> = line.keywords.iter().map(|&place| case.keywords[place].text.as_str()).collect();
    line_claim(heading, evidence, format!("{} mentions {}", describe(evidence), words.join(", ")), line)
}

/// Evidence can match by its path or its meaning, with none of the question's words on any line.
fn first_line(heading: &str, evidence: &Evidence, lines: &[Line<'_>]) -> Option<Claim> {
    let line = &lines[lines::first_line(evidence, lines)?];
    Some(line_claim(heading, evidence, format!("{} matches the question", describe(evidence)), line))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is quoted of a Python function called `total`, for a question whose one word is "tax".
    fn quotes(content: &str) -> Vec<String> {
        let tax = Keyword { text: "tax".into(), term: "tax".into(), weight: 1.0, files: 1 };
        let case = CaseFile { keywords: vec![tax], ..CaseFile::default() };
        let evidence = Evidence {
            name: "total".into(),
            language: "python".into(),
            content: Some(content.into()),
            ..Evidence::default()
        };
        main(&case, &evidence, None).into_iter().map(|claim| claim.quote).collect()
    }

    #[test]
    fn a_short_definition_is_quoted_whole_with_the_first_sentence_of_its_comment() {
        let content = "# Adds up.\n# It is exact.\ndef total():\n    return price";
        assert_eq!(quotes(content), ["def total():", "# Adds up.", "return price"]);
    }

    #[test]
    fn of_a_long_definition_only_the_lines_with_the_questions_words_are_quoted() {
        let content = format!("def total():\n{}    add(tax)", "    step()\n".repeat(WHOLE_BODY));
        assert_eq!(quotes(&content), ["def total():", "add(tax)"]);
    }
}
