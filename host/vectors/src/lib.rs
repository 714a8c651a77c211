//! Embeds chunks and finds the ones nearest to a question.
