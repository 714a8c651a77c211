//! Measures whether a reply leads to the right functions, and not only to their files.

use serde::{Deserialize, Serialize};

/// How many of the chunks that a reply names are looked at.
const DEPTH: usize = 10;

/// Lines of a file, counted from 1 with both ends included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "an object with `file`, `start_line` and `end_line`")]
pub struct Span {
    pub file: String,
    pub start_line: u32,
    pub end_line: u32,
}

impl Span {
    fn overlaps(&self, other: &Span) -> bool {
        self.file == other.file && self.start_line <= other.end_line && other.start_line <= self.end_line
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefinitionScores {
    /// Whether the first place that is shown is in an expected definition.
    pub is_first: bool,
    /// The share of the expected definitions that are shown.
    pub recall: f64,
}

impl DefinitionScores {
    /// `shown` has each place in order, with the name of its chunk. `None` if no definition is expected.
    pub fn new(expected: &[Span], shown: &[(String, Span)]) -> Option<Self> {
        let mut chunks = Vec::new();
        let mut counted = Vec::new();
        for (name, span) in shown {
            if chunks.len() < DEPTH && !chunks.contains(&(name, &span.file)) {
                chunks.push((name, &span.file));
            }
            counted.extend(chunks.contains(&(name, &span.file)).then_some(span));
        }
        let is_shown = |definition: &&Span| counted.iter().any(|span| span.overlaps(definition));
        (!expected.is_empty()).then(|| DefinitionScores {
            is_first: counted.first().is_some_and(|first| expected.iter().any(|it| first.overlaps(it))),
            recall: expected.iter().filter(is_shown).count() as f64 / expected.len() as f64,
        })
    }
}

#[test]
fn only_the_first_ten_chunks_count() {
    let span = |file: &str, start_line, end_line| Span { file: file.to_owned(), start_line, end_line };
    let shown: Vec<_> = (1..=11).map(|line| (format!("f{line}"), span("a", 10 * line, 10 * line))).collect();
    let scores =
        |expected: &[Span]| DefinitionScores::new(expected, &shown).map(|it| (it.is_first, it.recall));
    assert_eq!(scores(&[span("a", 5, 10), span("b", 5, 10)]), Some((true, 0.5)));
    assert_eq!(scores(&[span("a", 100, 105), span("a", 110, 115)]), Some((false, 0.5)));
    assert_eq!(scores(&[]), None);
}
