//! Recognises a follow-up that leans on an earlier question, such as "who calls it?" or "and the timeout?".

use inquest_fitted::Table;

use crate::cues;

const WEIGHTS: Table = Table(include_str!("../fitted/follow-up.txt"));
const ORDINALS: [[&str; 2]; 5] =
    [["first", "1st"], ["second", "2nd"], ["third", "3rd"], ["fourth", "4th"], ["fifth", "5th"]];
/// What may follow an ordinal that points into an earlier answer.
const PLACEHOLDERS: [&str; 7] = ["one", "result", "step", "caller", "match", "item", "test"];

pub fn refers_back(question: &str) -> bool {
    cues::of_question(question).iter().map(|cue| WEIGHTS.weight(cue)).sum::<f32>() > 0.0
}

/// 1 for "show me the second one".
pub fn chosen_entry(question: &str) -> Option<usize> {
    let mut words = Vec::new();
    inquest_words::words(question, |word| words.push(word.text.to_lowercase()));
    let pair = words.windows(2).find(|pair| PLACEHOLDERS.contains(&pair[1].as_str()))?;
    ORDINALS.iter().position(|spellings| spellings.contains(&pair[0].as_str()))
}

#[test]
fn a_follow_up_is_told_from_a_new_question() {
    assert!(
        ["who calls it?", "and the timeout?", "why?", "show me the second one"].map(refers_back) == [true; 4]
    );
    assert!(["How are orders shipped?", "who calls total_with_tax?"].map(refers_back) == [false; 2]);
    assert_eq!(["show me the second one", "wait a second"].map(chosen_entry), [Some(1), None]);
}
