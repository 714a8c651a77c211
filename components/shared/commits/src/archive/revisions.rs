//! Works out from an index of commits what git would say of their names and their ancestry.

use super::items::About;
use crate::index::{Log, first_containing};

const SHORTEST_HASH: usize = 4;

/// Knows HEAD, its branch, tags and the starts of hashes, each followed by any `^`, `^N`, `~` and `~N`.
pub fn resolve(about: &About, log: &Log, name: &str) -> Option<String> {
    let (start, mut steps) = name.split_at(name.find(['^', '~']).unwrap_or(name.len()));
    let mut hash = named(about, log, start)?;
    while let Some(sign) = steps.chars().next() {
        let rest = steps.strip_prefix(['^', '~'])?;
        let digits;
        (digits, steps) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let number: usize = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        let commit = log.with_hash(hash)?;
        let reached = match (sign, number) {
            (_, 0) => commit,
            ('^', _) => parent(log, commit, number - 1)?,
            _ => first_parents(log, commit).nth(number)?,
        };
        hash = &log.entries[reached].hash;
    }
    Some(hash.to_owned())
}

fn named<'a>(about: &'a About, log: &'a Log, name: &str) -> Option<&'a str> {
    if let Some((_, commit)) = about.tags.iter().find(|(tag, _)| tag == name) {
        return Some(commit);
    }
    if matches!(name, "HEAD" | "@") || about.branch.as_deref() == Some(name) {
        return Some(&about.checkout.head);
    }
    let start = name.to_ascii_lowercase();
    let mut matching = log.entries.iter().filter(|entry| entry.hash.starts_with(&start));
    let only = matching.next().filter(|_| start.len() >= SHORTEST_HASH && matching.next().is_none())?;
    Some(&only.hash)
}

fn parent(log: &Log, commit: usize, number: usize) -> Option<usize> {
    log.with_id(*log.entries[commit].parents.get(number)?)
}

/// It starts with the commit itself.
pub fn first_parents(log: &Log, commit: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(commit), |&commit| parent(log, commit, 0)).take(log.entries.len())
}

/// For each commit, whether it is one of the tips or one of them descends from it.
pub fn reached_from(log: &Log, tips: &[usize]) -> Vec<bool> {
    first_containing(log, tips).iter().map(Option::is_some).collect()
}
