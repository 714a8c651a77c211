//! A question, as its stages get it.

use anyhow::Result;
use inquest_pipeline::Survey;
use inquest_pipeline::types::Turn;
use inquest_search::{Secrets, mask_secrets};

use crate::corpus::Corpus;
use crate::fault::{Fault, FaultKind};
use crate::survey::survey;

/// In characters. There is room for a pasted stack trace or a long issue.
const LONGEST_QUESTION: usize = 20_000;

pub struct SurveyedQuestion {
    /// With any secret masked.
    pub text: String,
    /// What it is searched by, which for a follow-up includes earlier words.
    pub search_text: String,
    pub survey: Survey,
}

/// Refuses a question or a query that cannot be answered, before any work is done for it.
pub fn check_question(text: &str) -> Result<(), Fault> {
    if text.trim().is_empty() {
        let advice = "say what you want to know, such as \"how are errors retried?\"";
        return Err(Fault::invalid(format!("the question is empty; {advice}")));
    }
    let length = text.chars().count();
    if length > LONGEST_QUESTION {
        let message =
            format!("the question has {length} characters; shorten it to {LONGEST_QUESTION} or fewer");
        return Err(Fault::new(FaultKind::TooLong, message));
    }
    Ok(())
}

impl SurveyedQuestion {
    pub fn new(corpus: &Corpus, text: &str, conversation: &[Turn], secrets: Secrets) -> Result<Self> {
        check_question(text)?;
        let text = match secrets {
            Secrets::Hide => mask_secrets(text.trim()),
            Secrets::Keep => text.trim().to_owned(),
        };
        let search_text = inquest_pipeline::search_text(&text, conversation);
        Ok(Self { survey: survey(corpus, &search_text)?, text, search_text })
    }
}
