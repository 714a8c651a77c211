//! English words that say nothing about which code a question means.

/// Sorted, for a binary search.
const STOP_WORDS: &[&str] = &[
    "a", "about", "above", "across", "after", "again", "all", "also", "am", "among", "an", "and", "any",
    "are", "as", "at", "be", "because", "been", "before", "being", "below", "between", "both", "but", "by",
    "can", "could", "did", "do", "does", "doing", "done", "down", "during", "each", "either", "else", "etc",
    "exactly", "explain", "few", "for", "from", "further", "had", "has", "have", "having", "he", "her",
    "here", "him", "his", "how", "however", "i", "if", "in", "into", "is", "it", "its", "itself", "just",
    "may", "me", "might", "more", "most", "much", "must", "my", "no", "nor", "not", "of", "off", "on",
    "once", "one", "only", "onto", "or", "other", "our", "out", "over", "own", "please", "rather", "really",
    "s", "same", "shall", "she", "should", "show", "so", "some", "such", "t", "tell", "than", "that", "the",
    "their", "them", "then", "there", "these", "they", "this", "those", "through", "thus", "to", "too",
    "under", "until", "up", "upon", "us", "use", "used", "uses", "using", "very", "via", "was", "we", "were",
    "what", "when", "where", "whether", "which", "while", "who", "whom", "whose", "why", "will", "with",
    "within", "without", "work", "works", "would", "you", "your",
];

/// Whether a word, in any case, is too common in English to search for.
pub fn is_stop_word(word: &str) -> bool {
    let lower = || word.bytes().map(|byte| byte.to_ascii_lowercase());
    STOP_WORDS.binary_search_by(|known| known.bytes().cmp(lower())).is_ok()
}

#[test]
fn the_list_is_sorted() {
    assert!(STOP_WORDS.is_sorted());
}
