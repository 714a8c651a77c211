//! Finds the commits that added and removed a name that the code no longer has.
//!
//! Reading every version of every file would take as long as `git log -S`. So the last versions of deleted files
//! are read first, and then ever closer samples of the others, until one has the name.

use std::collections::BTreeMap;
use std::io;

use crate::blobs::{BlobId, Blobs};
use crate::index::Log;
use crate::{paths, text};

const MOST_VERSIONS_READ: usize = 2_500;

/// A commit that changed a file, and what the file held before it.
type Step = (usize, Option<BlobId>);

/// Those of the first file that is found to have had it. Files whose path `is_likely` are read first.
pub fn writers_of(
    name: &str,
    log: &Log,
    blobs: &mut Blobs,
    is_likely: impl Fn(&str) -> bool,
) -> io::Result<Vec<usize>> {
    let mut files = BTreeMap::<u32, Vec<Step>>::new();
    for (commit, entry) in log.entries.iter().enumerate().filter(|(_, entry)| !entry.is_merge()) {
        entry
            .changes
            .iter()
            .for_each(|change| files.entry(change.path).or_default().push((commit, change.old)));
    }
    files.retain(|&path, _| paths::is_code(&log.paths[path as usize]));
    let mut probes = Vec::new();
    for (&path, steps) in &files {
        let is_unlikely = !is_likely(&log.paths[path as usize]);
        let coarseness = |at: usize| std::cmp::Reverse(at.trailing_zeros().min(6));
        probes.extend((0..steps.len()).map(|at| (is_unlikely, coarseness(at), steps[at].0, path, at)));
    }
    probes.sort_unstable();

    let mut has_name = |(_, blob): Step| match blob {
        Some(blob) => blobs.get(blob).map(|content| text::has_name(&content, name)),
        None => Ok(false),
    };
    for (.., path, at) in probes.into_iter().take(MOST_VERSIONS_READ) {
        let steps = &files[&path];
        if has_name(steps[at])? {
            let removal = edge(at, -1, |place| has_name(steps[place]))?;
            let last_with_name = edge(at, steps.len() as isize, |place| has_name(steps[place]))?;
            let addition = steps.get(last_with_name + 1).unwrap_or(&steps[last_with_name]);
            return Ok(vec![steps[removal].0, addition.0]);
        }
    }
    Ok(Vec::new())
}

/// By bisection, the place nearest to `outside` of the run that `inside` is in.
fn edge(
    inside: usize,
    mut outside: isize,
    mut is_in: impl FnMut(usize) -> io::Result<bool>,
) -> io::Result<usize> {
    let mut inside = inside as isize;
    while inside.abs_diff(outside) > 1 {
        let middle = inside.midpoint(outside);
        *(if is_in(middle as usize)? { &mut inside } else { &mut outside }) = middle;
    }
    Ok(inside as usize)
}
