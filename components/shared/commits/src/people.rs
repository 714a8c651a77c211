//! Says who wrote some code and who knows it now: by their surviving lines and their recent commits.

use std::collections::{HashMap, HashSet};

use crate::commit::Commit;
use crate::index::{Author, Entry, Log};
use crate::reader::{Picked, Reader};
use crate::revision::{Act, Revision};
use crate::span::Span;
use crate::{Error, codeowners, message};

/// A commit is recent for this long before the newest one of the repository, and then counts for half.
const YEAR: i64 = 365 * 24 * 3600;
/// Someone's lines count for half once they have not touched the code for this long.
const HALF_FORGOTTEN: i64 = 3 * YEAR;
/// A commit that changed more files than this swept through the code, unless it wrote it.
const MOST_FILES: usize = 60;
/// Whoever rewords this much of a line has written it.
const MOST_OF_LINE: f32 = 0.5;

/// What the question is about. With neither, the whole repository.
pub struct Code<'a> {
    /// The lines that are counted.
    pub spans: &'a [Span],
    /// The files and folders whose commits are counted. With none, those that changed the spans.
    pub paths: &'a [String],
}

pub struct Person {
    pub name: String,
    /// Of the lines that were counted, how many they wrote.
    pub lines: usize,
    pub commits: usize,
    /// Of those, how many are of the repository's last year.
    pub recent_commits: usize,
    /// The date of their first commit to this code.
    pub since: String,
    pub latest: Commit,
}

pub struct People {
    /// Whoever knows the code best now comes first.
    pub ranked: Vec<Person>,
    /// How many people, lines and commits there are in all.
    pub count: usize,
    pub lines: usize,
    pub commits: usize,
    /// From `CODEOWNERS`.
    pub owners: Vec<String>,
}

#[derive(Default)]
struct Tally {
    lines: usize,
    /// The newest first.
    commits: Vec<usize>,
    /// The commits, each counting for less with its age.
    activity: f64,
}

impl Reader<'_> {
    pub fn people(&self, code: &Code, limit: usize) -> Result<People, Error> {
        let log = self.log()?;
        let revisions = self.follow(code.spans)?;
        let writers: Vec<usize> = revisions.iter().flat_map(|of_span| self.writers(log, of_span)).collect();
        let persons = self.persons(log);
        let now = log.entries.first().map_or(0, |entry| entry.committed);
        let age = |commit: usize| now.saturating_sub(log.entries[commit].committed).max(0);

        let mut tallies = HashMap::<usize, Tally>::new();
        let commits = self.commits_to(log, code, &revisions, &writers);
        for &commit in &commits {
            let tally = tallies.entry(persons[log.entries[commit].author as usize]).or_default();
            tally.commits.push(commit);
            tally.activity += 0.5f64.powf(age(commit) as f64 / YEAR as f64);
        }
        for &commit in &writers {
            tallies.entry(persons[log.entries[commit].author as usize]).or_default().lines += 1;
        }
        let all_activity: f64 = tallies.values().map(|tally| tally.activity).sum();
        let knowledge = |tally: &Tally| {
            let away = tally.commits.first().map_or(0, |&latest| age(latest));
            let remembered = 0.5f64.powf(away as f64 / HALF_FORGOTTEN as f64);
            remembered * tally.lines as f64 / writers.len().max(1) as f64
                + tally.activity / all_activity.max(f64::MIN_POSITIVE)
        };
        let mut tallies: Vec<Tally> = tallies.into_values().collect();
        tallies.sort_by(|a, b| knowledge(b).total_cmp(&knowledge(a)).then(a.commits.cmp(&b.commits)));
        let count = tallies.len();
        tallies.truncate(limit);

        let latest: Vec<Picked> =
            tallies.iter().map(|tally| Picked { score: 1.0, ..Picked::plain(tally.commits[0]) }).collect();
        let person = |(tally, latest): (&Tally, Commit)| Person {
            name: self.mailmap.proper(log.author(&log.entries[tally.commits[0]])).name,
            lines: tally.lines,
            commits: tally.commits.len(),
            recent_commits: tally.commits.iter().filter(|&&commit| age(commit) <= YEAR).count(),
            since: format!("{:.10}", log.entries[tally.commits[tally.commits.len() - 1]].timestamp),
            latest,
        };
        let ranked = tallies.iter().zip(self.commits(log, &latest, code.spans)).map(person).collect();
        Ok(People {
            ranked,
            count,
            lines: writers.len(),
            commits: commits.len(),
            owners: self.owners_of_code(code),
        })
    }

    /// Whom `CODEOWNERS` names for any of these files.
    pub fn owners(&self, files: &[String]) -> Vec<String> {
        codeowners::owners(
            &*self.source,
            &files.iter().map(|path| self.tree.whole_path(path)).collect::<Vec<_>>(),
        )
    }

    fn owners_of_code(&self, code: &Code) -> Vec<String> {
        let mut files: Vec<String> = code.spans.iter().map(|span| span.path.clone()).collect();
        files.dedup();
        match (&files[..], code.paths) {
            // Only a rule for every file matches this name.
            ([], []) => self.owners(&["any file".to_owned()]),
            ([], folders) => self.owners(
                &folders
                    .iter()
                    .map(|it| format!("{}/any file", it.trim_end_matches('/')))
                    .collect::<Vec<_>>(),
            ),
            (files, _) => self.owners(files),
        }
    }

    /// Whether it shows no knowledge of the code that it changed.
    fn is_mechanical(&self, log: &Log, entry: &Entry) -> bool {
        entry.is_merge()
            || log.author(entry).is_bot()
            || self.is_ignored(entry)
            || entry.changes.len() > MOST_FILES
            || message::is_maintenance(&entry.subject)
    }

    /// The commit that wrote each line of a span, for the lines that a person wrote.
    fn writers(&self, log: &Log, revisions: &[Revision]) -> Vec<usize> {
        // A sweeping commit has a line only until an older commit is found to have written it.
        let mut writers = HashMap::<usize, (usize, bool)>::new();
        for revision in revisions {
            let Some(commit) = log.with_hash(&revision.hash) else { continue };
            let entry = &log.entries[commit];
            if log.author(entry).is_bot() || self.is_ignored(entry) {
                continue;
            }
            let is_sure = !self.is_mechanical(log, entry);
            for change in &revision.line_changes {
                let wrote =
                    change.act == Act::Wrote || (change.act == Act::Reworded && change.share >= MOST_OF_LINE);
                if wrote && writers.get(&change.line).is_none_or(|(_, is_settled)| !is_settled) {
                    writers.insert(change.line, (commit, is_sure));
                }
            }
        }
        writers.into_values().map(|(commit, _)| commit).collect()
    }

    /// The newest first. They include each commit that wrote a line.
    fn commits_to(
        &self,
        log: &Log,
        code: &Code,
        revisions: &[Vec<Revision>],
        writers: &[usize],
    ) -> Vec<usize> {
        let writers: HashSet<usize> = writers.iter().copied().collect();
        let of_lines: HashSet<usize> =
            revisions.iter().flatten().filter_map(|it| log.with_hash(&it.hash)).collect();
        let in_paths = self.paths_within(log, code.paths);
        let is_to_code = |commit: usize, entry: &Entry| match (code.paths, code.spans) {
            ([], []) => self.is_ours(log, entry),
            _ => {
                of_lines.contains(&commit)
                    || entry.changes.iter().any(|change| in_paths.contains(&change.path))
            }
        };
        let counts = |&(commit, entry): &(usize, &Entry)| {
            writers.contains(&commit) || (is_to_code(commit, entry) && !self.is_mechanical(log, entry))
        };
        log.entries.iter().enumerate().filter(counts).map(|(commit, _)| commit).collect()
    }

    /// For each of the log's authors, a number that is the same for those who share a name or an address.
    fn persons(&self, log: &Log) -> Vec<usize> {
        let mut by_name = HashMap::new();
        let mut by_email = HashMap::new();
        let mut persons = Vec::new();
        for (number, author) in log.authors.iter().enumerate() {
            let Author { name, email } = self.mailmap.proper(author);
            let (name, email) = (name.to_lowercase(), email.to_lowercase());
            let is_personal =
                email.contains('@') && !email.starts_with("noreply@") && !email.starts_with("none@");
            let known = by_name.get(&name).or(by_email.get(&email).filter(|_| is_personal));
            let person = known.copied().unwrap_or(number);
            by_name.insert(name, person);
            by_email.entry(email).or_insert(person);
            persons.push(person);
        }
        persons
    }
}
