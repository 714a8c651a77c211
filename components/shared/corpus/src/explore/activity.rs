//! Says what changed lately, and who knows each part.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::{Announcement, Clock, Code, Deadline, Reader, Topic};
use inquest_pipeline::history::Extent;
use inquest_pipeline::reply::Commit;
use serde::Serialize;

use crate::fault::history_fault;
use crate::history::{BUDGET, Records};
use crate::repository::Readable;

const COMMITS: usize = 6;
/// Upkeep, such as a new version of a dependency, is listed only if too few of these are anything else.
const COMMITS_READ: usize = 20;
const PEOPLE: usize = 3;

#[derive(Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Activity {
    /// The recent ones that matter most, the newest first.
    pub commits: Vec<Commit>,
    pub total_commits: usize,
    /// For each path that was given.
    pub parts: Vec<KnownBy>,
    /// What could not be looked at.
    pub gaps: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct KnownBy {
    pub path: String,
    /// By their commits to it, the recent ones counting for more.
    pub people: Vec<Committer>,
    pub commits: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Committer {
    pub name: String,
    pub commits: usize,
}

/// The commits are those to `within`, or to anything if that is empty.
pub fn activity(
    opened: &dyn Readable,
    within: &[String],
    parts: Vec<String>,
    clock: &Arc<dyn Clock>,
) -> Result<Activity> {
    let reader = match opened.history(Deadline::new(BUDGET, clock)) {
        Ok(reader) => reader,
        Err(gap) => return Ok(Activity { gaps: vec![gap], ..Activity::default() }),
    };
    let topic = Topic { paths: within, ..Topic::default() };
    let mut changes = reader.changes(&Extent::All, &topic, COMMITS_READ).map_err(history_fault)?;
    changes.commits.sort_by_key(|it| it.announcement == Announcement::Maintenance);
    changes.commits.truncate(COMMITS);
    let records = Records::new(opened, &[]);
    let mut commits =
        Vec::from_iter(changes.commits.into_iter().map(|it| Commit::from(&records.commit(it.commit))));
    commits.sort_by_cached_key(|commit| std::cmp::Reverse(commit.timestamp.parse::<jiff::Timestamp>().ok()));
    let parts = parts.into_iter().map(|path| known_by(&reader, path)).collect::<Result<_>>()?;
    Ok(Activity { commits, total_commits: changes.total, parts, gaps: reader.gaps() })
}

fn known_by(reader: &Reader, path: String) -> Result<KnownBy> {
    let code = Code { spans: &[], paths: std::slice::from_ref(&path) };
    let found = reader.people(&code, PEOPLE).map_err(history_fault)?;
    let people =
        found.ranked.into_iter().map(|it| Committer { name: it.name, commits: it.commits }).collect();
    Ok(KnownBy { path, people, commits: found.commits })
}
