//! The repositories of one request, with what only the host has of them.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use inquest_corpus::{Clock, Fault, Readable, SurveyedQuestion};
use inquest_index::Secrets;
use inquest_pipeline::types::Turn;

use crate::lanes::Slot;
use crate::repositories::OpenRepository;
use crate::review::Review;
use crate::threads::{blocking, cancellable};

pub struct Corpus {
    readable: inquest_corpus::Corpus,
    repositories: Vec<OpenRepository>,
    /// For a question that asks for the summary of a review.
    pub review: OnceLock<Review>,
    /// Every thread that works for the request holds its corpus. So the slot is given back when the last of
    /// them has ended, and not as soon as the caller leaves.
    _slot: Option<Slot>,
}

impl Deref for Corpus {
    type Target = inquest_corpus::Corpus;

    fn deref(&self) -> &Self::Target {
        &self.readable
    }
}

impl Corpus {
    /// A repository that is given twice counts once.
    pub fn new(given: Vec<OpenRepository>, slot: Option<Slot>) -> Arc<Self> {
        let mut repositories: Vec<OpenRepository> = Vec::new();
        for opened in given {
            if repositories.iter().all(|earlier| !earlier.repository.is(&opened.repository)) {
                repositories.push(opened);
            }
        }
        let readable = repositories.iter().map(|opened| Arc::new(opened.clone()) as Arc<dyn Readable>);
        let readable = inquest_corpus::Corpus::new(readable.collect());
        Arc::new(Self { readable, repositories, review: OnceLock::new(), _slot: slot })
    }

    pub fn repositories(&self) -> &[OpenRepository] {
        &self.repositories
    }

    pub fn repository(&self, name: &str) -> Result<&OpenRepository, Fault> {
        let found = self.repositories.iter().find(|opened| opened.name() == name);
        found.ok_or_else(|| Fault::invalid("that evidence is from another repository"))
    }

    /// Reading an index blocks, so async code does it through this.
    pub async fn read<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Corpus) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let corpus = self.clone();
        blocking(move || work(&corpus)).await
    }

    /// The same, for work that may take long or run git. Dropping the future cancels it through its clock.
    pub async fn read_with_clock<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Corpus, &Arc<dyn Clock>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let corpus = self.clone();
        cancellable(move |cancellation| work(&corpus, &inquest_history::clock(cancellation))).await
    }

    pub async fn survey(
        self: &Arc<Self>,
        text: String,
        conversation: Vec<Turn>,
        secrets: Secrets,
    ) -> Result<SurveyedQuestion> {
        self.read(move |corpus| SurveyedQuestion::new(corpus, &text, &conversation, secrets)).await
    }
}
