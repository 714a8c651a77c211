//! Scores search results and answers against a question set.
