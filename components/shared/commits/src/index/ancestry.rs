//! Works out which merge brought a commit in, and which release first had it.

use super::log::Log;

const MOST_NESTED_BRANCHES: usize = 3;

/// For each commit, the index of the first of `tips` that is it or descends from it.
pub fn first_containing(log: &Log, tips: &[usize]) -> Vec<Option<usize>> {
    let mut first = vec![None; log.entries.len()];
    for (at, &tip) in tips.iter().enumerate() {
        let mut pending = vec![tip];
        while let Some(commit) = pending.pop() {
            if first[commit].is_none() {
                first[commit] = Some(at);
                pending.extend(log.entries[commit].parents.iter().filter_map(|&id| log.with_id(id)));
            }
        }
    }
    first
}

/// The merge that ended the branch that a commit was made on. `None` for a commit of the main line.
pub fn merge_of(log: &Log, commit: usize) -> Option<usize> {
    let main_line = first_parents(log, 0);
    if main_line.contains(&commit) {
        return None;
    }
    let mut line = main_line;
    // A branch may have been merged into another, such as a maintenance branch, before the main line had it.
    for _ in 0..MOST_NESTED_BRANCHES {
        line.reverse();
        let merge = line[first_containing(log, &line)[commit]?];
        line = first_parents(log, log.with_id(*log.entries[merge].parents.get(1)?)?);
        if line.contains(&commit) {
            return Some(merge);
        }
    }
    None
}

/// For each commit, the merge that brought it into the main line, if one did.
pub fn main_line_merges(log: &Log) -> Vec<Option<usize>> {
    let mut line = first_parents(log, 0);
    line.reverse();
    let first = first_containing(log, &line).into_iter().enumerate();
    first.map(|(commit, at)| at.map(|at| line[at]).filter(|&merge| merge != commit)).collect()
}

/// The commits that a merge brought in, the newest first.
pub fn branch_of(log: &Log, merge: usize) -> Vec<usize> {
    let parents: Vec<usize> = log.entries[merge].parents.iter().filter_map(|&id| log.with_id(id)).collect();
    let first = first_containing(log, &parents);
    (0..first.len()).filter(|&commit| first[commit].is_some_and(|parent| parent > 0)).collect()
}

fn first_parents(log: &Log, tip: usize) -> Vec<usize> {
    let parent = |&commit: &usize| log.with_id(*log.entries.get(commit)?.parents.first()?);
    std::iter::successors(Some(tip), parent).take(log.entries.len()).collect()
}
