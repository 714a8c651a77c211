//! Finds the commit that a folder has checked out, and where the folder is in its work tree.

use std::fs;
use std::path::{Path, PathBuf};

use inquest_git::{Deadline, Error, Remote, work_tree_root};
use xxhash_rust::xxh3::xxh3_64;

/// A work tree that has a commit.
#[derive(Clone)]
pub struct WorkTree {
    pub top: PathBuf,
    /// From `top` to the indexed folder: empty, or ending in `/`.
    pub prefix: String,
    pub head: String,
    /// Identifies where a shallow clone is cut off.
    pub shallow: Option<u64>,
}

impl WorkTree {
    /// A path of the indexed folder, from the top of the work tree.
    pub fn whole_path(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    /// The text of one of the repository's own lists, such as `.mailmap`. It is empty if there is none.
    pub fn read_list(&self, path: &str) -> String {
        inquest_commits::text::decode(read_plain_file(&self.top.join(path)).unwrap_or_default())
            .replace('\u{feff}', "")
    }

    pub fn origin(&self, deadline: &Deadline) -> Option<Remote> {
        inquest_git::origin(&self.top, deadline)
    }

    /// The hash of the commit that a name stands for, if it stands for one.
    pub fn resolve(&self, name: &str, deadline: &Deadline) -> Result<Option<String>, Error> {
        // Git would read these as an option, a path or a search of the messages.
        if name.is_empty() || name.starts_with(['-', '^']) || name.contains([':', '\0', '\n']) {
            return Ok(None);
        }
        let from_head =
            name.strip_prefix("HEAD").filter(|rest| rest.is_empty() || rest.starts_with(['~', '^']));
        let name = from_head.map_or(name.to_owned(), |rest| format!("{}{rest}", self.head));
        let arguments = ["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")];
        match inquest_git::run(&self.top, &arguments, deadline) {
            Ok(hash) => Ok(Some(hash.trim().to_owned())),
            Err(Error::Git { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

pub enum Found {
    NoRepository,
    NoCommits,
    WorkTree(WorkTree),
}

/// With a `pinned` commit, that stands for HEAD.
pub fn find(root: &Path, pinned: Option<&str>, deadline: &Deadline) -> Result<Found, Error> {
    let Some(top) = work_tree_root(root) else { return Ok(Found::NoRepository) };
    let root = dunce::canonicalize(root).map_err(Error::io(root))?;
    let below = root.strip_prefix(&top).unwrap_or(Path::new(""));
    let prefix = below.iter().map(|part| format!("{}/", part.to_string_lossy())).collect();

    // With `--revs-only`, an unborn HEAD prints nothing instead of failing.
    let arguments = ["rev-parse", "--git-path", "shallow", "--revs-only", pinned.unwrap_or("HEAD")];
    let printed = inquest_git::run(&top, &arguments, deadline)?;
    let Some((shallow_file, head)) = printed.trim_end().rsplit_once('\n') else {
        return Ok(Found::NoCommits);
    };
    let shallow = read_plain_file(&top.join(shallow_file)).map(|boundary| xxh3_64(&boundary));
    Ok(Found::WorkTree(WorkTree { top, prefix, head: head.to_owned(), shallow }))
}

/// Reads a file unless it is a link, a pipe or a device, or larger than any source file.
pub fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    let about = fs::symlink_metadata(path).ok()?;
    (about.is_file() && about.len() <= crate::objects::LARGEST_FILE as u64).then(|| fs::read(path).ok())?
}
