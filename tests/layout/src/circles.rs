//! Finds the groups of files in which each uses all the others, directly or not.

use std::collections::{BTreeMap, BTreeSet};

/// For each file, the files that it uses, each with one path that shows it.
pub type Uses = BTreeMap<String, BTreeMap<String, String>>;

/// One text for each group, with a line for each use inside the group.
pub fn describe(uses: &Uses) -> Vec<String> {
    let reached: BTreeMap<&str, BTreeSet<&str>> =
        uses.keys().map(|file| (file.as_str(), reachable(uses, file))).collect();
    let mut groups = BTreeSet::new();
    for (file, others) in &reached {
        let leads_back = |other: &&str| reached.get(other).is_some_and(|onward| onward.contains(file));
        groups.insert(Vec::from_iter(others.iter().copied().filter(leads_back)));
    }
    groups.iter().filter(|group| !group.is_empty()).map(|group| describe_group(uses, group)).collect()
}

fn describe_group(uses: &Uses, group: &[&str]) -> String {
    let mut text = String::new();
    for file in group {
        for (other, path) in uses[*file].iter().filter(|(other, _)| group.contains(&other.as_str())) {
            text += &format!("{file} uses `{path}` from {other}\n");
        }
    }
    text
}

fn reachable<'a>(uses: &'a Uses, start: &'a str) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(file) = pending.pop() {
        let used = uses.get(file).into_iter().flat_map(BTreeMap::keys).map(String::as_str);
        pending.extend(used.filter(|other| reached.insert(*other)));
    }
    reached
}
