//! Recognises a follow-up that has no subject of its own, such as "who calls it?".

use inquest_words::{is_stop_word, keywords, symbols, terms};

use crate::wording::Wording;

const PRONOUNS: &[&str] = &["it", "its", "they", "them", "their"];
/// These surely point back only at the end of a question, where no noun follows them.
const POINTERS: &[&str] = &["that", "this", "these", "those"];
/// Words that say what is wanted, and not about what.
const REQUESTS: &str = "call caller test define example detail change add need happen mean";
/// A question with more subject words than this stands alone, whatever pronouns it has.
const MOST_SUBJECTS: usize = 2;

pub fn refers_back(question: &Wording) -> bool {
    if !symbols(question.text).is_empty() {
        return false;
    }
    let requests = terms(REQUESTS);
    let subjects = keywords(question.text)
        .iter()
        .filter(|(word, term)| !is_stop_word(word.text) && !requests.contains(term))
        .count();
    let points_back = question.says_any(PRONOUNS) || question.ends_with_any(POINTERS);
    subjects == 0 || (points_back && subjects <= MOST_SUBJECTS)
}
