//! Finds the commits of the part of the history that a question names.

use inquest_contract::history::{Bounds, Extent};
use inquest_question::LATEST_RELEASE;
use jiff::civil::Date;
use jiff::tz::Offset;

use crate::index::{Log, branch_of, term_key};
use crate::reader::Reader;
use crate::{Error, tickets};

const DAY: i64 = 24 * 3600;
/// Of the commits whose message has a pull request's number, how many are looked at.
const MOST_MENTIONS: usize = 40;

/// Some commits of a history.
pub struct Found {
    /// Completes "the commits …", as in `between v1.0 and v1.1`.
    pub description: String,
    /// The newest first.
    pub hashes: Vec<String>,
    /// The commit that stands for all of them: the one that was named, or that landed a pull request.
    pub principal: Option<String>,
}

impl Reader<'_> {
    pub(super) fn extent(&self, named: &Extent) -> Result<Found, Error> {
        match named {
            Extent::OneCommit(name) => self.of_commit(self.commit_named(name)?.1, format!("in {name}")),
            Extent::PullRequest(number) => self.of_pull_request(*number),
            Extent::Release(name) => self.of_release(name),
            Extent::Between(Bounds { start: from, end: to }) => self.between(from.as_deref(), to.as_deref()),
            Extent::LastDays(days) => self.of_last_days(*days),
            Extent::Dates(Bounds { start: since, end: until }) => {
                let description = match (since, until) {
                    (Some(since), Some(until)) => format!("from {since} to before {until}"),
                    (Some(since), None) => format!("since {since}"),
                    (None, until) => format!("before {}", until.as_deref().unwrap_or("today")),
                };
                let since = since.as_deref().map_or(Ok(i64::MIN), midnight)?;
                self.of_period(since..until.as_deref().map_or(Ok(i64::MAX), midnight)?, description)
            }
            Extent::All => self.of_period(i64::MIN..i64::MAX, String::new()),
        }
    }

    /// What to call it, and its hash.
    fn commit_named(&self, name: &str) -> Result<(String, String), Error> {
        let releases = self.releases()?;
        let is_version = name.contains('.') || name.len() < 7;
        let release = match name {
            LATEST_RELEASE => releases.latest(self.log()?),
            _ => releases.named(name).filter(|_| is_version),
        };
        let found = match release {
            Some(release) => Some((release.name.clone(), release.commit.clone())),
            None => self.source.resolve(name, &self.deadline)?.map(|hash| (name.to_owned(), hash)),
        };
        found.ok_or_else(|| Error::NoSuchRevision(name.to_owned()))
    }

    fn of_commit(&self, hash: String, description: String) -> Result<Found, Error> {
        let log = self.log()?;
        let merge = log.with_hash(&hash).filter(|&commit| log.entries[commit].is_merge());
        let branch = merge.map(|merge| branch_of(log, merge)).unwrap_or_default();
        let hashes = branch.into_iter().map(|commit| log.entries[commit].hash.clone()).collect();
        Ok(Found { description, hashes, principal: Some(hash) })
    }

    fn of_pull_request(&self, number: u32) -> Result<Found, Error> {
        let log = self.log()?;
        let mut postings = log.postings.of(term_key(&number.to_string()));
        postings.sort_by_key(|posting| !posting.is_in_subject);
        let entries =
            postings.iter().take(MOST_MENTIONS).map(|posting| &log.entries[posting.commit as usize]);
        let hashes: Vec<&str> = entries.map(|entry| entry.hash.as_str()).collect();
        let messages = self.source.messages(&hashes, &self.deadline);
        let read = || hashes.iter().filter_map(|hash| Some(((*hash).to_owned(), messages.get(*hash)?)));
        if let Some((hash, _)) = read().rfind(|(_, message)| tickets::lands(message, number)) {
            return self.of_commit(hash, format!("in #{number}"));
        }
        let names_it = |message: &str| {
            tickets::named_in(message).iter().any(|ticket| {
                ticket.number() == Some(number) || ticket.name().ends_with(&format!("/{number}"))
            })
        };
        let hashes = read().filter(|(_, message)| names_it(message)).map(|(hash, _)| hash).collect();
        Ok(Found { description: format!("whose message names #{number}"), hashes, principal: None })
    }

    fn of_release(&self, name: &str) -> Result<Found, Error> {
        let (name, commit) = self.commit_named(name)?;
        let releases = self.releases()?;
        let Some(release) = releases.named(&name) else {
            return self.of_commit(commit, format!("in {name}"));
        };
        let before = releases.before(release);
        let hashes = self.reached(&commit, before.map(|it| it.commit.as_str()))?;
        let description =
            before.map_or(format!("up to {name}"), |it| format!("in {name}, after {}", it.name));
        Ok(Found { description, hashes, principal: None })
    }

    fn between(&self, from: Option<&str>, to: Option<&str>) -> Result<Found, Error> {
        let from = from.map(|name| self.commit_named(name)).transpose()?;
        let to = to.map(|name| self.commit_named(name)).transpose()?;
        let description = match (&from, &to) {
            (Some((from, _)), Some((to, _))) => format!("between {from} and {to}"),
            (Some((from, _)), None) => format!("since {from}"),
            (None, Some((to, _))) => format!("up to {to}"),
            (None, None) => String::new(),
        };
        let tip = to.as_ref().map_or(&self.tree.head, |(_, hash)| hash);
        let mut hashes = self.reached(tip, from.as_ref().map(|(_, hash)| hash.as_str()))?;
        // The newer of the two may have been named first.
        if let (true, Some((_, from)), Some((_, to))) = (hashes.is_empty(), &from, &to) {
            hashes = self.reached(from, Some(to))?;
        }
        Ok(Found { description, hashes, principal: None })
    }

    /// What `tip` reaches and `excluded` does not.
    fn reached(&self, tip: &str, excluded: Option<&str>) -> Result<Vec<String>, Error> {
        self.source.reached(tip, excluded, &self.deadline)
    }

    /// If nothing was committed in that time, it is the same number of days up to the newest commit.
    fn of_last_days(&self, days: u32) -> Result<Found, Error> {
        let now = self.deadline.clock.seconds_since_1970();
        let length = i64::from(days) * DAY;
        let period = if days == 1 { "day".to_owned() } else { format!("{days} days") };
        match newest(self.log()?).filter(|(committed, _)| *committed < now - length) {
            None => self.of_period(now - length..i64::MAX, format!("in the last {period}")),
            Some((committed, date)) => {
                self.note_gap(format!(
                    "Nothing was committed in the last {period}. The newest commit is of {date}."
                ));
                self.of_period(
                    committed.saturating_sub(length)..i64::MAX,
                    format!("in the {period} up to {date}"),
                )
            }
        }
    }

    fn of_period(&self, period: std::ops::Range<i64>, description: String) -> Result<Found, Error> {
        let within = self.log()?.entries.iter().filter(|entry| period.contains(&entry.committed));
        Ok(Found { description, hashes: within.map(|entry| entry.hash.clone()).collect(), principal: None })
    }
}

/// When HEAD was committed, in seconds and as a date.
fn newest(log: &Log) -> Option<(i64, Date)> {
    let committed = log.entries.first()?.committed;
    Some((committed, Offset::UTC.to_datetime(jiff::Timestamp::from_second(committed).ok()?).date()))
}

fn midnight(date: &str) -> Result<i64, Error> {
    let start = date.parse::<Date>().ok().and_then(|date| Offset::UTC.to_timestamp(date.into()).ok());
    start.map(|start| start.as_second()).ok_or_else(|| Error::NoSuchDate(date.to_owned()))
}
