//! A question's text, in the forms that the kinds of question are recognised by.

use std::cell::OnceCell;

use crate::search_terms::SearchTerms;

/// Each form is worked out when it is first needed.
pub struct Wording<'a> {
    pub text: &'a str,
    /// The words in lowercase, with a space before and after each.
    spaced: OnceCell<String>,
    search_terms: OnceCell<SearchTerms>,
}

impl<'a> Wording<'a> {
    pub fn new(text: &'a str) -> Self {
        Wording { text, spaced: OnceCell::new(), search_terms: OnceCell::new() }
    }

    /// Whether the question has one of these lowercase phrases, as whole words.
    pub fn says_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.spaced().contains(&format!(" {phrase} ")))
    }

    /// Whether the question's last word is one of these lowercase words.
    pub fn ends_with_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.spaced().ends_with(&format!(" {word} ")))
    }

    pub fn search_terms(&self) -> &SearchTerms {
        self.search_terms.get_or_init(|| SearchTerms::new(self.text))
    }

    fn spaced(&self) -> &str {
        self.spaced.get_or_init(|| {
            let mut spaced = " ".to_owned();
            inquest_words::words(self.text, |word| spaced.extend([&word.text.to_lowercase(), " "]));
            spaced
        })
    }
}
