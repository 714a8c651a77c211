//! The pull requests and issues that some commits name, which a host may go on to read.

use inquest_commits::{Described, Ticket};

use crate::repository::Readable;

pub struct Mentions {
    pub repository: String,
    /// The pull request that the user named.
    pub named: Option<u32>,
    pub tickets: Vec<Ticket>,
    /// If nothing is named, the forge is asked which pull request had this commit.
    pub hash: Option<String>,
}

impl Mentions {
    pub(super) fn of<'a>(
        opened: &dyn Readable,
        commits: impl Iterator<Item = &'a Described> + Clone,
        named: Option<u32>,
    ) -> Mentions {
        let hash = commits.clone().next().map(|described| described.commit.hash.clone());
        let tickets = commits.flat_map(|described| described.tickets.clone()).collect();
        Mentions { repository: opened.name().to_owned(), named, tickets, hash }
    }
}
