//! Finds the sentences of a comment, a message or a discussion that give a reason.

use std::ops::Range;

use crate::topic::{Topic, Weights};

/// In bytes. A paragraph of up to this length is quoted whole.
const LONGEST_PASSAGE: usize = 480;
/// A paragraph with fewer words is a reference or a tag, and no explanation.
const FEWEST_WORDS: usize = 4;

/// Words that give a reason outright, and words that often come with one. A space marks the edge of a word.
const OUTRIGHT: &str = " because | since | so that | so we | so it | so as |, so | otherwise| avoid| prevent| in order to | due to \
    | workaround| work around| works around| reason| rationale| why | therefore| hence | thus | to ensure| to make sure\
    | to keep | to allow| to support| to reduce| to save | to protect| to enforce| to preserve| to stop | for compatib| backward\
    | for security| for performance| for consistency| in favor of| in favour of| motivation| lest |因为|为了|ため|ので";
const HINTS: &str = " would | could | cannot | can't | doesn't | does not | do not | don't | won't | isn't | is not | must | need\
    | requir| necessary| instead| rather than| ensur| compatib| caus| lead| result| fail| break| broke| bug | problem| issue\
    | crash| slow| faster| expensive| perf| unsafe| insecure| vulnerab| attack| race | leak| wrong| confus| unexpected\
    | no longer| previously| but | however| unfortunately| allows | this way| which means| this means| intentional\
    | deliberate| on purpose| rfc| spec | hack| as it | as the | as they | as this | as we ";

/// Some sentences, by their place in a text.
pub struct Quotable {
    pub range: Range<usize>,
    /// Each from 0 to 1: how plainly they give a reason, and how much of the question they have.
    pub reason: f32,
    pub share: f32,
}

/// From 0 to 1.
pub fn gives_reason(text: &str) -> f32 {
    let words =
        text.split(|c: char| c.is_whitespace() || "()/#*".contains(c)).filter(|word| !word.is_empty());
    let spaced = format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase());
    let count = |list: &str| list.split('|').filter(|cue| spaced.contains(cue)).count() as f32;
    (0.75 * count(OUTRIGHT) + 0.25 * count(HINTS).min(3.0)).min(1.0)
}

/// The best passage of each paragraph of `text` from byte `start` on, the best first.
pub fn best_passages(text: &str, start: usize, topic: &Topic, weights: &Weights) -> Vec<Quotable> {
    let measure = |range: Range<usize>| Quotable {
        reason: gives_reason(&text[range.clone()]),
        share: weights.share(topic.matched(&text[range.clone()])),
        range,
    };
    let mut passages = Vec::new();
    for paragraph in paragraphs(text, start).into_iter().filter(|range| is_prose(&text[range.clone()])) {
        let sentences = sentences(text, paragraph);
        let from = |first: usize| {
            let fits = |last: &&Range<usize>| last.end - sentences[first].start <= LONGEST_PASSAGE;
            let last = sentences[first..].iter().take_while(fits).last().unwrap_or(&sentences[first]);
            measure(sentences[first].start..last.end)
        };
        // In reverse, so that the first of equally good passages wins.
        passages.extend((0..sentences.len()).rev().map(from).max_by(|a, b| a.worth().total_cmp(&b.worth())));
    }
    passages.sort_by(|a, b| b.worth().total_cmp(&a.worth()));
    passages
}

impl Quotable {
    pub fn worth(&self) -> f32 {
        self.share + 0.6 * self.reason
    }
}

/// Short paragraphs that follow each other count as one, and blocks of code are left out.
fn paragraphs(text: &str, start: usize) -> Vec<Range<usize>> {
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    let (mut at, mut is_in_code) = (start, false);
    for paragraph in text[start..].split_inclusive("\n\n") {
        let range = at..at + paragraph.trim_end().len();
        at += paragraph.len();
        let is_code = is_in_code || paragraph.trim_start().starts_with("```");
        is_in_code ^= paragraph.matches("```").count() % 2 == 1;
        match paragraphs.last_mut() {
            _ if is_code => {}
            Some(last)
                if range.end - last.start <= LONGEST_PASSAGE
                    && last.end + 2 == range.start
                    && is_prose(paragraph) =>
            {
                last.end = range.end;
            }
            _ => paragraphs.extend(is_prose(paragraph).then_some(range)),
        }
    }
    paragraphs
}

fn is_prose(paragraph: &str) -> bool {
    let is_word = |word: &&str| {
        word.trim_matches(|c: char| !c.is_alphanumeric()).chars().all(char::is_alphabetic)
            && word.contains(char::is_alphabetic)
    };
    let (words, all) =
        (paragraph.split_whitespace().filter(is_word).count(), paragraph.split_whitespace().count());
    let is_notice = ["This reverts commit", "- [", "Merge branch", "Conflicts:", "# Conflicts"]
        .iter()
        .any(|it| paragraph.trim_start().starts_with(it));
    let has_no_spaces =
        paragraph.chars().filter(|c| inquest_sdk::words::is_ideograph(*c)).count() > FEWEST_WORDS;
    !is_notice && (has_no_spaces || (words >= FEWEST_WORDS && words * 2 >= all))
}

fn sentences(text: &str, paragraph: Range<usize>) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = paragraph.start;
    for (at, mark) in text[paragraph.clone()].match_indices(['.', '!', '?', '。', '\n']) {
        let end = paragraph.start + at + mark.len();
        let rest = &text[end..paragraph.end];
        let is_end = match mark {
            "\n" => rest.starts_with("* ") || rest.starts_with("- "),
            _ => {
                (mark == "。" || rest.starts_with(char::is_whitespace))
                    && !text[..end].ends_with("e.g.")
                    && !text[..end].ends_with("i.e.")
            }
        };
        if is_end {
            sentences.push(start..end);
            start = end;
        }
    }
    sentences.extend((start < paragraph.end).then_some(start..paragraph.end));
    sentences
}
