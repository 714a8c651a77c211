//! "What does this project do?"

use crate::wording::Wording;

/// What people call a repository as a whole.
const REPOSITORY_WORDS: &[&str] =
    &["project", "repository", "repo", "codebase", "library", "tool", "program", "overview"];

pub fn is_asked(question: &Wording) -> bool {
    let terms = question.search_terms();
    let means_repository = |word: &String| REPOSITORY_WORDS.contains(&word.as_str());
    !terms.is_single_word
        && terms.concepts.iter().any(|concept| means_repository(&concept.word))
        && terms.subjects().all(|concept| means_repository(&concept.word))
}

#[test]
fn it_is_told_from_questions_with_similar_words() {
    assert!(is_asked(&Wording::new("What does this project do?")));
    assert!(!is_asked(&Wording::new("How does this library retry?")));
    assert!(!is_asked(&Wording::new("repository")));
}
