//! One project on a forge, and the text of its pull requests and issues.

use std::path::Path;

use inquest_git::Remote;
use inquest_history::Ticket;
use inquest_models::Transport;
use serde_json::Value;

use crate::account::{Account, Forge};
use crate::cache::Cache;
use crate::client::Client;
use crate::error::Error;

/// In bytes.
const LONGEST_TEXT: usize = 24_000;

pub struct Discussion {
    /// Such as `#12`.
    pub name: String,
    pub url: String,
    /// The title, the description and the comments, with a blank line between them.
    pub text: String,
}

pub struct Project<'a, T> {
    client: Client<'a, T>,
    /// Such as `acme/shop`.
    path: String,
    web_page: String,
}

impl<'a, T: Transport> Project<'a, T> {
    /// `None` unless the remote is on the server of one of the accounts. Its replies are kept in `cache_dir`, and
    /// what holds for all projects in `shared_dir`.
    pub fn of(
        remote: &Remote,
        accounts: &'a [Account],
        transport: &'a T,
        cache_dir: &Path,
        shared_dir: &Path,
    ) -> Option<Self> {
        let (account, path) =
            accounts.iter().find_map(|account| Some((account, account.project_of(remote)?)))?;
        let client = Client {
            account,
            transport,
            replies: Cache(cache_dir.to_owned()),
            pauses: Cache(shared_dir.to_owned()),
        };
        Some(Project { client, path, web_page: remote.web_page() })
    }

    fn route(&self) -> String {
        match self.client.account.forge {
            Forge::GitHub => format!("/repos/{}", self.path),
            Forge::GitLab => format!("/projects/{}", self.path.replace('/', "%2F")),
        }
    }

    /// What a user's "pull request 12" is on this forge.
    pub fn pull_request(&self, number: u32) -> Ticket {
        match self.client.account.forge {
            Forge::GitHub => Ticket::Numbered(number),
            Forge::GitLab => Ticket::MergeRequest(number),
        }
    }

    /// The pull request that brought a commit in, for a message that names none.
    pub async fn pull_request_of(&self, hash: &str) -> Result<Option<Ticket>, Error> {
        let (route, field) = match self.client.account.forge {
            Forge::GitHub => (format!("commits/{hash}/pulls"), "number"),
            Forge::GitLab => (format!("repository/commits/{hash}/merge_requests"), "iid"),
        };
        let listed = self.client.one(&format!("{}/{route}", self.route())).await?;
        Ok(listed[0][field]
            .as_u64()
            .and_then(|number| number.try_into().ok())
            .map(|number| self.pull_request(number)))
    }

    /// `None` if there is none, or if it is a link to another project.
    pub async fn discussion(&self, ticket: &Ticket) -> Result<Option<Discussion>, Error> {
        let Some(ticket) = self.own(ticket) else { return Ok(None) };
        let (collection, body_field, comments, page) = match (self.client.account.forge, &ticket) {
            // GitHub serves a pull request as an issue too.
            (Forge::GitHub, Ticket::Numbered(_)) => ("issues", "body", "comments?", "issues"),
            (Forge::GitHub, _) => return Ok(None),
            (Forge::GitLab, Ticket::Numbered(_)) => ("issues", "description", "notes?sort=asc&", "-/issues"),
            (Forge::GitLab, _) => ("merge_requests", "description", "notes?sort=asc&", "-/merge_requests"),
        };
        let number = ticket.number().unwrap_or_default();
        let route = format!("{}/{collection}/{number}", self.route());
        let opening = self.client.one(&route).await?;
        let Some(title) = opening["title"].as_str() else { return Ok(None) };
        let has_none = opening["comments"] == 0 || opening["user_notes_count"] == 0;
        let comments = if has_none {
            Vec::new()
        } else {
            self.client.list(&format!("{route}/{comments}per_page=100")).await?
        };

        let mut parts = vec![title, opening[body_field].as_str().unwrap_or_default()];
        parts.extend(
            comments
                .iter()
                .filter(|comment| is_for_readers(comment))
                .filter_map(|comment| comment["body"].as_str()),
        );
        let mut text =
            parts.into_iter().map(visible).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n");
        text.truncate(text.floor_char_boundary(LONGEST_TEXT));
        Ok(Some(Discussion { name: ticket.name(), url: format!("{}/{page}/{number}", self.web_page), text }))
    }

    fn own(&self, ticket: &Ticket) -> Option<Ticket> {
        let Ticket::Link(url) = ticket else { return Some(ticket.clone()) };
        let (route, rest) =
            url.strip_prefix(&self.web_page)?.strip_prefix('/')?.trim_start_matches("-/").split_once('/')?;
        let number = rest.split(['/', '#', '?']).next()?.parse().ok()?;
        Some(if route == "issues" { Ticket::Numbered(number) } else { self.pull_request(number) })
    }
}

/// Leaves out what bots and the forge itself wrote, and GitLab's internal notes.
fn is_for_readers(comment: &Value) -> bool {
    comment["user"]["type"] != "Bot" && comment["system"] != true && comment["internal"] != true
}

/// Without the HTML comments that templates leave behind, and without control characters.
fn visible(markdown: &str) -> String {
    let mut parts = markdown.split("<!--");
    let first = parts.next().unwrap_or_default();
    let shown =
        [first].into_iter().chain(parts.map(|part| part.split_once("-->").map_or("", |(_, after)| after)));
    shown
        .collect::<String>()
        .replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "")
        .trim()
        .to_owned()
}
