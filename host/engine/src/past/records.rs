//! Turns what a repository's history returns into the records of `wit/`, with secrets masked.

use std::cell::OnceCell;
use std::time::Duration;

use inquest_history::{Described, Permalinks, Span};
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::history::{Change, Ticket};
use inquest_pipeline::types::{Commit, Evidence};

use crate::repositories::OpenRepository;

/// For a request that is about the history itself, in each repository. It covers reading the commits for the first time.
pub(crate) const BUDGET: Duration = Duration::from_secs(60);

pub(crate) struct Records<'a> {
    opened: &'a OpenRepository,
    /// The part of a request's evidence that is from this repository.
    pub evidence: Vec<&'a Evidence>,
    permalinks: OnceCell<Option<Permalinks>>,
}

impl<'a> Records<'a> {
    pub fn new(opened: &'a OpenRepository, evidence: &'a [Evidence]) -> Self {
        let evidence = evidence.iter().filter(|evidence| evidence.repository == opened.name()).collect();
        Self { opened, evidence, permalinks: OnceCell::new() }
    }

    pub fn spans(&self) -> Vec<Span> {
        let span = |evidence: &&Evidence| {
            let Evidence { path, name, start_line, end_line, content, .. } = (*evidence).clone();
            Span { path, name, start_line, end_line, content: content.unwrap_or_default() }
        };
        self.evidence.iter().map(span).collect()
    }

    pub fn masked(&self, text: &str) -> String {
        match self.opened.chunkers.settings.secrets {
            Secrets::Hide => mask_secrets(text),
            Secrets::Keep => text.to_owned(),
        }
    }

    pub fn commit(&self, commit: inquest_history::Commit) -> Commit {
        Commit {
            id: String::new(),
            repository: self.opened.name().to_owned(),
            hash: commit.hash,
            message: self.masked(&commit.message),
            author: commit.author,
            timestamp: commit.timestamp,
            files_changed: commit.files_changed,
            touches: commit
                .spans
                .iter()
                .filter_map(|&place| Some(self.evidence.get(place)?.id.clone()))
                .collect(),
            score: commit.score,
        }
    }

    pub fn change(&self, Described { commit, person, release, announcement, tickets }: Described) -> Change {
        let ticket = |ticket: &inquest_history::Ticket| {
            let links = self.permalinks.get_or_init(|| self.opened.permalinks());
            Ticket {
                name: self.masked(&ticket.name()),
                url: links.as_ref().map(|links| self.masked(&links.ticket(ticket))),
            }
        };
        Change {
            commit: self.commit(commit),
            author: person,
            group: announcement.name().to_owned(),
            release,
            tickets: tickets.iter().map(ticket).collect(),
            symbols: Vec::new(),
        }
    }
}
