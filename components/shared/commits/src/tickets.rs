//! Finds the pull requests and tickets that a commit's message names.

use serde::{Deserialize, Serialize};

const MOST_TICKETS: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Ticket {
    /// `#12` or `GH-12`. On GitHub that is a pull request or an issue, and on GitLab an issue.
    Numbered(u32),
    /// GitLab's `!12`.
    MergeRequest(u32),
    /// A link to one, which may be of another project or tracker.
    Link(String),
}

/// Where the tickets of a repository are on the web.
#[derive(Clone, Serialize, Deserialize)]
pub struct TicketLinks {
    pub web_page: String,
    pub is_on_gitlab: bool,
}

impl TicketLinks {
    pub fn url(&self, ticket: &Ticket) -> String {
        match ticket {
            Ticket::Link(url) => url.clone(),
            Ticket::MergeRequest(number) => format!("{}/-/merge_requests/{number}", self.web_page),
            Ticket::Numbered(number) if self.is_on_gitlab => format!("{}/-/issues/{number}", self.web_page),
            Ticket::Numbered(number) => format!("{}/issues/{number}", self.web_page),
        }
    }
}

impl Ticket {
    pub fn name(&self) -> String {
        match self {
            Ticket::Numbered(number) => format!("#{number}"),
            Ticket::MergeRequest(number) => format!("!{number}"),
            Ticket::Link(url) => url.clone(),
        }
    }

    pub fn number(&self) -> Option<u32> {
        match self {
            Ticket::Numbered(number) | Ticket::MergeRequest(number) => Some(*number),
            Ticket::Link(_) => None,
        }
    }
}

/// In the order written.
pub fn named_in(message: &str) -> Vec<Ticket> {
    let mut tickets = Vec::new();
    for word in message.split(|c: char| c.is_whitespace() || "()[]<>,;\"'`".contains(c)) {
        let ticket = ticket(word.trim_end_matches(['.', ':']), message);
        tickets.extend(ticket.filter(|ticket| !tickets.contains(ticket)));
    }
    tickets.truncate(MOST_TICKETS);
    tickets
}

fn ticket(word: &str, message: &str) -> Option<Ticket> {
    let is_tracker =
        ["/issues/", "/pull/", "/merge_requests/", "/browse/"].iter().any(|route| word.contains(route));
    if is_tracker && word.starts_with("https://") {
        return Some(Ticket::Link(word.to_owned()));
    }
    if let Some(number) = ["#", "GH-", "gh-"].iter().find_map(|mark| word.strip_prefix(mark)) {
        return number.parse().ok().map(Ticket::Numbered);
    }
    // GitLab ends a merge with "See merge request group/project!12".
    let (project, number) = word.split_once('!')?;
    let is_own = project.is_empty() || message.contains("See merge request");
    number.parse().ok().filter(|_| is_own).map(Ticket::MergeRequest)
}

/// Whether a commit is the merge or the squashed form of a pull request, and does not only mention it.
pub fn lands(message: &str, number: u32) -> bool {
    let subject = message.lines().next().unwrap_or_default();
    subject.ends_with(&format!("(#{number})"))
        || subject.contains(&format!("pull request #{number} "))
        || message
            .lines()
            .any(|line| line.starts_with("See merge request") && line.ends_with(&format!("!{number}")))
}

#[test]
fn numbers_and_links_are_tickets_and_colours_are_not() {
    let found =
        named_in("Use #fff (#12)\n\nFixes GH-7, other/shop#3 and https://x.test/browse/A-1. See !4, #12.");
    let link = Ticket::Link("https://x.test/browse/A-1".to_owned());
    assert_eq!(found, [Ticket::Numbered(12), Ticket::Numbered(7), link, Ticket::MergeRequest(4)]);
}
