//! Reads what the index leaves out of a commit: its whole message, and its patch.

use std::collections::HashMap;
use std::time::Duration;

use inquest_commits::message;
use inquest_commits::patch::{self, FilePatch};
use inquest_git::Deadline;

use crate::work_tree::WorkTree;

/// Messages are read even if the request's time has run out, so that what was found by then can be shown.
const TIME_FOR_MESSAGES: Duration = Duration::from_secs(2);
/// Their patches are long, and say nothing.
const LEFT_OUT: [&str; 5] = [":!*.lock", ":!*-lock.*", ":!*.sum", ":!*.svg", ":!*.min.*"];

/// By hash. A commit that git could not read is missing.
pub fn messages(tree: &WorkTree, hashes: &[&str], deadline: &Deadline) -> HashMap<String, String> {
    let arguments = ["-s", "--format=%x00%H%n%B"];
    per_commit(tree, &arguments, hashes, &deadline.renewed(TIME_FOR_MESSAGES), message::tidy)
}

/// By hash, with no lines of context. A merge has none.
pub fn patches(tree: &WorkTree, hashes: &[&str], deadline: &Deadline) -> HashMap<String, Vec<FilePatch>> {
    let options = ["-r", "-p", "-U0", "-M", "-l100", "--no-ext-diff", "--no-textconv", "--ignore-submodules"];
    let arguments = [&options[..], &["--format=%x00%H", "--", "."], &LEFT_OUT].concat();
    per_commit(tree, &arguments, hashes, deadline, patch::parse)
}

fn per_commit<T>(
    tree: &WorkTree,
    arguments: &[&str],
    hashes: &[&str],
    deadline: &Deadline,
    read: impl Fn(&str) -> T,
) -> HashMap<String, T> {
    if hashes.is_empty() {
        return HashMap::new();
    }
    let arguments =
        [&["diff-tree", "--stdin", "--always", "--root", "--no-color", "--encoding=UTF-8"], arguments]
            .concat();
    let output = inquest_git::output(&tree.top, &arguments, &(hashes.join("\n") + "\n"), deadline);
    let stdout = output.map(|output| output.stdout).unwrap_or_default();
    let printed = String::from_utf8_lossy(&stdout);
    let commits = printed.split('\0').filter_map(|commit| commit.split_once('\n'));
    commits.map(|(hash, rest)| (hash.to_owned(), read(rest))).collect()
}
