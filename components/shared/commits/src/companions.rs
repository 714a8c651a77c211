//! Finds the files that were changed in the same commits as some others.

use std::collections::HashMap;

use crate::Error;
use crate::reader::Reader;

/// A commit that changed more files ties none of them together.
const MOST_FILES: usize = 40;
/// After this many later commits to the same file, a commit counts for half.
const HALF_LIFE: f64 = 15.0;

#[derive(Clone, Default)]
pub struct Companion {
    pub path: String,
    /// The file that it has most surely changed with, how often, and how often that one changed at all.
    pub with: String,
    pub together: usize,
    pub of: usize,
    /// The share of that file's commits that changed it too, where recent and small commits count for more.
    pub recent_share: f64,
}

impl Reader<'_> {
    /// The surest first. Files that have since been deleted are among them.
    pub fn companions(&self, files: &[String]) -> Result<Vec<Companion>, Error> {
        let log = self.log()?;
        let mut best = HashMap::<u32, Companion>::new();
        for file in files {
            let names = self.paths_within(log, std::slice::from_ref(file));
            let ordinary =
                log.entries.iter().filter(|entry| !entry.is_merge() && entry.changes.len() <= MOST_FILES);
            let commits: Vec<_> =
                ordinary.filter(|entry| entry.changes.iter().any(|it| names.contains(&it.path))).collect();
            let mut counts = HashMap::<u32, (usize, f64)>::new();
            // One commit that changed nothing else is assumed, so that a single one proves little.
            let mut total = 1.0;
            for (later, entry) in commits.iter().enumerate() {
                let weight = 0.5f64.powf(later as f64 / HALF_LIFE)
                    * (4.0 / entry.changes.len() as f64).min(1.0).sqrt();
                total += weight;
                for change in entry.changes.iter().filter(|change| !names.contains(&change.path)) {
                    let (together, sum) = counts.entry(change.path).or_default();
                    *together += 1;
                    *sum += weight;
                }
            }
            for (other, (together, sum)) in counts {
                let Some(path) = log.paths[other as usize].strip_prefix(&self.tree.prefix) else { continue };
                let recent_share = sum / total;
                if best.get(&other).is_none_or(|known| known.recent_share < recent_share) {
                    let with = file.clone();
                    best.insert(
                        other,
                        Companion { path: path.to_owned(), with, together, of: commits.len(), recent_share },
                    );
                }
            }
        }
        let mut all: Vec<Companion> = best.into_values().collect();
        all.sort_by(|a, b| b.recent_share.total_cmp(&a.recent_share).then(a.path.cmp(&b.path)));
        Ok(all)
    }

    /// For each file that was ever changed, how many commits were made after its last change.
    pub fn commits_since_change(&self) -> Result<HashMap<&str, usize>, Error> {
        let log = self.log()?;
        let mut ages = vec![None; log.paths.len()];
        for (age, entry) in log.entries.iter().filter(|entry| !entry.is_merge()).enumerate() {
            for change in entry.changes.iter().filter(|_| entry.changes.len() <= MOST_FILES) {
                ages[change.path as usize].get_or_insert(age);
            }
        }
        let known = log.paths.iter().zip(ages);
        Ok(known.filter_map(|(path, age)| Some((path.strip_prefix(&self.tree.prefix)?, age?))).collect())
    }
}
