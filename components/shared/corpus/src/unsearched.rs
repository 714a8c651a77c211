//! Picks the skipped files that an answer should name, so that "not found" says no more than is known.

use std::cmp::Reverse;

use inquest_pipeline::Unsearched;
use inquest_pipeline::types::Keyword;

use crate::corpus::Corpus;

const NAMED: usize = 3;

pub(super) fn unsearched(corpus: &Corpus, keywords: &[Keyword]) -> Unsearched {
    let has_several = corpus.repositories().len() > 1;
    let mut files = Vec::new();
    for opened in corpus.repositories() {
        for file in opened.snapshot().unsearched() {
            let terms = inquest_words::terms(file.path);
            let is_asked_about = keywords
                .iter()
                .any(|keyword| terms.contains(&keyword.term) || keyword.text.ends_with(file.path));
            files.push((is_asked_about, opened.name(), file));
        }
    }
    files.sort_by_key(|(is_asked_about, _, file)| Reverse((file.is_wanted, *is_asked_about)));
    let lacks_a_word = keywords.iter().any(|keyword| keyword.files == 0);
    // Lock files, links and the like matter only where a word is said to be nowhere, or the question names them.
    files.retain(|(is_asked_about, _, file)| file.is_wanted || *is_asked_about || lacks_a_word);
    let describe = |(_, repository, file): &(bool, &str, inquest_search::Unsearched)| {
        let owner = if has_several { format!("{repository}:") } else { String::new() };
        format!("{owner}{} ({})", file.path, file.reason)
    };
    Unsearched {
        named: files.iter().take(NAMED).map(describe).collect(),
        others: files.len().saturating_sub(NAMED),
        may_change_the_answer: files
            .first()
            .is_some_and(|(is_asked_about, _, file)| file.is_wanted && (*is_asked_about || lacks_a_word)),
    }
}
