//! Reads the pull requests and issues of a commit as evidence, if the user has set a token for their forge.

use inquest_forge::{Discussion, Error, Project};
use inquest_git::Remote;
use inquest_history::{Described, Reader, Ticket};
use inquest_net::Http;
use inquest_pipeline::types::Evidence;

use crate::past::Records;
use crate::repositories::OpenRepository;

const MOST_DISCUSSIONS: usize = 3;

pub(super) struct Wanted {
    opened: OpenRepository,
    origin: Remote,
    /// The pull request that the user named.
    named: Option<u32>,
    tickets: Vec<Ticket>,
    /// If nothing is named, the forge is asked which pull request had this commit.
    hash: Option<String>,
}

impl Wanted {
    /// `None` if the user has set no token.
    pub fn of<'a>(
        opened: &OpenRepository,
        reader: &Reader,
        commits: impl Iterator<Item = &'a Described> + Clone,
        named: Option<u32>,
    ) -> Option<Wanted> {
        if opened.chunkers.settings.forges.is_empty() {
            return None;
        }
        let hash = commits.clone().next().map(|described| described.commit.hash.clone());
        let tickets = commits.flat_map(|described| described.tickets.clone()).collect();
        Some(Wanted { opened: opened.clone(), origin: reader.origin()?, named, tickets, hash })
    }

    /// Trouble with the forge only adds a gap.
    pub async fn read(self, gaps: &mut Vec<String>) -> Vec<Evidence> {
        let mut found = Vec::new();
        if let Err(error) = self.read_into(&mut found).await {
            gaps.push(format!("Pull requests and issues were not all read: {error}."));
        }
        let records = Records::new(&self.opened, &[]);
        let evidence = |Discussion { name, url, text }| {
            let content = records.masked(&text);
            Evidence {
                repository: self.opened.name().to_owned(),
                path: url,
                language: "markdown".to_owned(),
                purpose: "docs".to_owned(),
                name,
                kind: "discussion".to_owned(),
                start_line: 1,
                end_line: content.lines().count().max(1) as u32,
                content: Some(content),
                ..Evidence::default()
            }
        };
        found.into_iter().map(evidence).collect()
    }

    async fn read_into(&self, found: &mut Vec<Discussion>) -> Result<(), Error> {
        let settings = &self.opened.chunkers.settings;
        let (http, cache_dir) = (Http::default(), self.opened.files().forge_dir());
        let Some(project) =
            Project::of(&self.origin, &settings.forges, &http, &cache_dir, &settings.home.join("forge"))
        else {
            return Ok(());
        };
        let mut tickets = Vec::from_iter(self.named.map(|number| project.pull_request(number)));
        tickets.extend(self.tickets.iter().cloned());
        if let Some(hash) = self.hash.as_ref().filter(|_| tickets.is_empty()) {
            tickets.extend(project.pull_request_of(hash).await?);
        }
        for ticket in tickets.iter().take(MOST_DISCUSSIONS) {
            let discussion = project.discussion(ticket).await?;
            found.extend(discussion.filter(|new| found.iter().all(|known| known.url != new.url)));
        }
        Ok(())
    }
}
