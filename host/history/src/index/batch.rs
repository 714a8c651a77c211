//! Reads some commits from git, in the form that the index takes them in.

use std::collections::HashMap;

use inquest_commits::index::{Author, Change, ReadCommit};
use inquest_commits::{BlobId, message};
use inquest_git::{Deadline, Ending, Error};

use crate::work_tree::WorkTree;

/// Changes a commit's message before it is indexed.
pub type Rewrite<'a> = &'a (dyn Fn(&str) -> String + Sync);

const LONGEST_NAME: usize = 100;

/// Those that were read by the deadline.
pub fn read(
    tree: &WorkTree,
    hashes: &[&str],
    rewrite: Rewrite,
    deadline: &Deadline,
) -> Result<Vec<ReadCommit>, Error> {
    let arguments = [
        &["diff-tree", "--stdin", "--always", "--root", "-r", "-c", "--raw", "-z", "--no-abbrev"][..],
        &["--no-renames", "--no-ext-diff", "--no-textconv", "--no-color", "--encoding=UTF-8"],
        &["--ignore-submodules", "--format=%H %ct %aI %P%x00%an%x00%ae%x00%B"],
    ];
    let output = inquest_git::output(&tree.top, &arguments.concat(), &(hashes.join("\n") + "\n"), deadline)?;
    let mut batch = parse(&String::from_utf8_lossy(&output.stdout), rewrite);
    match output.ending {
        Ending::Finished => {}
        // The last commit may lack some of its files.
        Ending::OutOfTime => drop(batch.pop()),
        Ending::Failed(reason) => return Err(Error::Git { folder: tree.top.clone(), reason }),
    }
    Ok(batch)
}

/// Reads NUL-separated fields: four for a commit, then two for each of its files.
fn parse(printed: &str, rewrite: Rewrite) -> Vec<ReadCommit> {
    let mut commits: Vec<ReadCommit> = Vec::new();
    let mut stems = HashMap::new();
    let mut fields = printed.split('\0');
    while let Some(field) = fields.next().map(str::trim_start) {
        if field.starts_with(':') {
            let Some((path, commit)) = fields.next().zip(commits.last_mut()) else { break };
            commit.entry.changes.extend(changes(field, commit.paths.len() as u32));
            commit.paths.push(path.to_owned());
        } else if field.contains(' ') {
            let (Some(name), Some(email), Some(raw)) = (fields.next(), fields.next(), fields.next()) else {
                break;
            };
            let author = Author { name: printable(name), email: printable(email) };
            commits.push(ReadCommit::new(field, author, &rewrite(&message::tidy(raw)), &mut stems));
        }
    }
    commits
}

fn printable(name: &str) -> String {
    name.chars().filter(|c| !c.is_control()).take(LONGEST_NAME).collect()
}

/// Reads `:mode mode old new status`, which has a colon, a mode and an old version for each parent.
fn changes(raw: &str, path: u32) -> impl Iterator<Item = Change> {
    let parents = raw.bytes().take_while(|&b| b == b':').count();
    let mut versions: Vec<_> =
        raw.split(' ').skip(parents + 1).take(parents + 1).map(BlobId::parse).collect();
    let new = versions.pop().flatten();
    versions.into_iter().filter(move |&old| old != new).map(move |old| Change { path, old, new })
}
