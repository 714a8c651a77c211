//! Reads into an index the commits that it lacks.

use std::collections::HashSet;

use inquest_commits::index::{Log, MOST_COMMITS};
use inquest_git::{Deadline, Ending, Error};

use super::batch::{self, Rewrite};
use crate::parallel;
use crate::work_tree::WorkTree;

/// Commits read by one git.
const BATCH: usize = 1000;

/// An index of just these commits, which HEAD need not reach.
pub fn log_of(
    tree: &WorkTree,
    hashes: &[String],
    rewrite: Rewrite,
    deadline: &Deadline,
) -> Result<Log, Error> {
    let mut log = Log::empty(tree.shallow);
    hold_only(&mut log, hashes, tree, rewrite, deadline)?;
    Ok(log)
}

/// Reads the commits that are missing, newest first, and forgets those that HEAD no longer
/// reaches. What was read by the deadline is kept, and the next call goes on from there.
pub fn catch_up(log: &mut Log, tree: &WorkTree, deadline: &Deadline) -> Result<(), Error> {
    if log.shallow != tree.shallow {
        // A commit at a shallow boundary seems to add every file.
        *log = Log::empty(tree.shallow);
    }
    let (wanted, listed_all) = reachable(log, tree, deadline)?;
    hold_only(log, &wanted, tree, &str::to_owned, deadline)?;
    log.complete &= listed_all;
    log.head.clone_from(&tree.head);
    Ok(())
}

fn hold_only(
    log: &mut Log,
    wanted: &[String],
    tree: &WorkTree,
    rewrite: Rewrite,
    deadline: &Deadline,
) -> Result<(), Error> {
    let missing = log.lacking(wanted);
    let batches: Vec<_> = missing.chunks(BATCH).collect();
    let read = parallel::map(&batches, |(), hashes| batch::read(tree, hashes, rewrite, deadline))?;
    let read = read.into_iter().collect::<Result<Vec<_>, _>>()?;
    log.hold_only(wanted, read.into_iter().flatten().collect());
    Ok(())
}

/// The hashes of HEAD's history, newest first, and whether time allowed all to be listed.
fn reachable(log: &Log, tree: &WorkTree, deadline: &Deadline) -> Result<(Vec<String>, bool), Error> {
    let list = |option: &str, revisions: &str| {
        // The rest of the time is for reading the commits.
        inquest_git::output(&tree.top, &["rev-list", option, revisions, "--"], "", &deadline.share(0.5))
    };
    let known = log.entries.iter().map(|entry| entry.hash.clone());
    // The old head may have been pruned since, and then the whole history is listed.
    if log.complete
        && let Ok(difference) =
            list("--left-right", &format!("{}...{}", log.head, tree.head))?.text(&tree.top)
    {
        let side = |mark: char| difference.lines().filter_map(move |line| line.strip_prefix(mark));
        let gone: HashSet<&str> = side('<').collect();
        if gone.is_empty() || log.entries.len() < MOST_COMMITS {
            let hashes = side('>').map(str::to_owned).chain(known.filter(|hash| !gone.contains(&**hash)));
            return Ok((hashes.take(MOST_COMMITS).collect(), true));
        }
    }
    let listing = list(&format!("--max-count={MOST_COMMITS}"), &tree.head)?;
    if !matches!(listing.ending, Ending::OutOfTime) {
        return Ok((listing.text(&tree.top)?.lines().map(str::to_owned).collect(), true));
    }
    let printed = String::from_utf8_lossy(&listing.stdout);
    let listed: Vec<&str> = printed.lines().filter(|hash| hash.len() == tree.head.len()).collect();
    // An earlier call, with more time, may have got further.
    if log.head == tree.head && log.entries.len() > listed.len() {
        return Ok((known.collect(), false));
    }
    if listed.is_empty() {
        return Err(Error::OutOfTime);
    }
    Ok((listed.into_iter().map(str::to_owned).collect(), false))
}
