//! Checks what a model's prose says of the repository: its names and its line numbers.

use super::Claim;
use crate::Ledger;
use crate::case::append_new;
use crate::citation::splits_word;

const MOST_NAMES: usize = 50;

/// The identifiers and paths in an answer that the evidence does not hold.
pub(super) fn unfamiliar_names(answer: &str, ledger: &Ledger) -> Vec<String> {
    let sources = ledger.evidence.iter().flat_map(|e| [&e.path, &e.name].into_iter().chain(&e.content));
    let commits = ledger.commits.iter().flat_map(|c| c.files_changed.iter().chain([&c.message, &c.hash]));
    let known: Vec<&String> = sources.chain(commits).collect();

    let is_path = |word: &&str| {
        word.rsplit_once('/').is_some_and(|(_, file)| file.contains('.')) && !word.starts_with("//")
    };
    let words = answer.split(|c: char| c.is_whitespace() || "`'\"()[],;*:#".contains(c));
    let paths: Vec<&str> =
        words.map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric())).filter(is_path).collect();
    let rest = paths.iter().fold(answer.to_owned(), |rest, path| rest.replace(path, " "));
    let mut names = Vec::new();
    append_new(&mut names, inquest_words::symbols(&rest).into_iter().chain(paths));

    let holds = |text: &str, name: &str| {
        text.match_indices(name).any(|(at, _)| !splits_word(text, at) && !splits_word(text, at + name.len()))
    };
    names
        .into_iter()
        .filter(|name| !known.iter().any(|text| holds(text, name)))
        .take(MOST_NAMES)
        .map(str::to_owned)
        .collect()
}

/// A model is shown no line numbers, so any that it gives is a guess. One after a file's name is
/// dropped, and one after the word "line" becomes `?`, unless a verified quote is on that line.
pub(super) fn without_invented_lines(answer: &str, claims: &[Claim]) -> String {
    let sources = || claims.iter().filter_map(|claim| Some((claim.verified, claim.source.as_ref()?)));
    let is_quoted = |line: u32| {
        sources().any(|(verified, source)| verified && (source.start_line..=source.end_line).contains(&line))
    };
    let (mut written, mut rest) = (String::new(), answer);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        written += &rest[..start];
        let length = rest[start..]
            .find(|c: char| !c.is_ascii_digit() && !"-–".contains(c))
            .unwrap_or(rest.len() - start);
        let numbers = rest[start..start + length].trim_end_matches(['-', '–']);
        rest = &rest[start + numbers.len()..];

        let last_word = written
            .trim_end_matches(' ')
            .rsplit(|c: char| c.is_whitespace() || "`(".contains(c))
            .next()
            .unwrap_or_default();
        let extension = last_word
            .strip_suffix(':')
            .and_then(|file| file.rsplit_once('.'))
            .map(|(_, extension)| format!(".{extension}"));
        let after_file = written.ends_with(':')
            && extension.is_some_and(|e| sources().any(|(_, source)| source.file_path.ends_with(&e)));
        let after_line = ["line", "lines"].contains(&last_word.to_lowercase().as_str());
        if !(after_file || after_line)
            || numbers.split(['-', '–']).all(|number| number.parse().is_ok_and(is_quoted))
        {
            written += numbers;
        } else if after_file {
            written.pop();
        } else {
            written.push('?');
        }
    }
    written + rest
}
