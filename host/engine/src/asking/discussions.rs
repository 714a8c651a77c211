//! Reads the pull requests and issues of a commit as evidence, if the user has set a token for their forge.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Deadline;
use inquest_corpus::history::Mentions;
use inquest_forge::{Discussion, Error, Project};
use inquest_git::Remote;
use inquest_net::Http;
use inquest_pipeline::types::Evidence;

use crate::corpus::Corpus;
use crate::past::{BUDGET, Records};
use crate::repositories::OpenRepository;

const MOST_DISCUSSIONS: usize = 3;

pub(super) async fn discussions(
    corpus: &Arc<Corpus>,
    mentions: Option<Mentions>,
    gaps: &mut Vec<String>,
) -> Result<Vec<Evidence>> {
    let Some(mentions) = mentions else { return Ok(Vec::new()) };
    let opened = corpus.repository(&mentions.repository)?.clone();
    if opened.chunkers.settings.forges.is_empty() {
        return Ok(Vec::new());
    }
    let history = opened.history.clone();
    let origin = corpus.read_with_clock(move |_, clock| {
        Ok(history.reader_until(Deadline::new(BUDGET, clock)).ok().and_then(|reader| reader.origin()))
    });
    let Some(origin) = origin.await? else { return Ok(Vec::new()) };
    Ok(Wanted { opened, origin, mentions }.read(gaps).await)
}

struct Wanted {
    opened: OpenRepository,
    origin: Remote,
    mentions: Mentions,
}

impl Wanted {
    /// Trouble with the forge only adds a gap.
    async fn read(self, gaps: &mut Vec<String>) -> Vec<Evidence> {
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
        let mut tickets = Vec::from_iter(self.mentions.named.map(|number| project.pull_request(number)));
        tickets.extend(self.mentions.tickets.iter().cloned());
        if let Some(hash) = self.mentions.hash.as_ref().filter(|_| tickets.is_empty()) {
            tickets.extend(project.pull_request_of(hash).await?);
        }
        for ticket in tickets.iter().take(MOST_DISCUSSIONS) {
            let discussion = project.discussion(ticket).await?;
            found.extend(discussion.filter(|new| found.iter().all(|known| known.url != new.url)));
        }
        Ok(())
    }
}
