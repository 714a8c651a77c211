//! Turns what a repository's history returns into the records of `wit/`, with secrets masked.

use std::cell::OnceCell;
use std::time::Duration;

use inquest_commits::{Described, Span, TicketLinks};
use inquest_pipeline::history::{Change, Ticket};
use inquest_pipeline::types::{Commit, Evidence};
use inquest_search::{Secrets, mask_secrets};

use crate::repository::Readable;

/// For a request that is about the history itself, in each repository. It covers reading the commits for the first time.
pub const BUDGET: Duration = Duration::from_secs(60);

pub struct Records<'a> {
    opened: &'a dyn Readable,
    /// The part of a request's evidence that is from this repository.
    pub evidence: Vec<&'a Evidence>,
    ticket_links: OnceCell<Option<TicketLinks>>,
}

impl<'a> Records<'a> {
    pub fn new(opened: &'a dyn Readable, evidence: &'a [Evidence]) -> Self {
        let evidence = evidence.iter().filter(|evidence| evidence.repository == opened.name()).collect();
        Self { opened, evidence, ticket_links: OnceCell::new() }
    }

    pub fn spans(&self) -> Vec<Span> {
        let span = |evidence: &&Evidence| {
            let Evidence { path, name, start_line, end_line, content, .. } = (*evidence).clone();
            Span { path, name, start_line, end_line, content: content.unwrap_or_default() }
        };
        self.evidence.iter().map(span).collect()
    }

    pub fn masked(&self, text: &str) -> String {
        match self.opened.secrets() {
            Secrets::Hide => mask_secrets(text),
            Secrets::Keep => text.to_owned(),
        }
    }

    pub fn commit(&self, commit: inquest_commits::Commit) -> Commit {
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
        let ticket = |ticket: &inquest_commits::Ticket| {
            let links = self.ticket_links.get_or_init(|| self.opened.ticket_links());
            Ticket {
                name: self.masked(&ticket.name()),
                url: links.as_ref().map(|links| self.masked(&links.url(ticket))),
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
