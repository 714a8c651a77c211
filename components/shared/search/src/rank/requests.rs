//! Says whether a question asks for files of some purpose.

use inquest_question::{FileKind, SearchTerms};

use crate::Purpose;

/// From 0 to 1. No question has to ask for source.
pub fn request_for(question: &SearchTerms, purpose: Purpose) -> f32 {
    question.request_for(match purpose {
        Purpose::Source => return 1.0,
        Purpose::Test => FileKind::Test,
        Purpose::Example => FileKind::Example,
        Purpose::Docs => FileKind::Docs,
        Purpose::Config => FileKind::Config,
        Purpose::Generated => FileKind::Generated,
    })
}
