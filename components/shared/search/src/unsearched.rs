//! Says which of the skipped files could hold what a search does not find.

use crate::Snapshot;
use crate::files::skip::Skip;

/// A skipped file or folder that may hold text.
pub struct Unsearched<'a> {
    pub path: &'a str,
    pub reason: String,
    /// Whether it would have been indexed but for a limit or a failure. The others are left out on purpose.
    pub is_wanted: bool,
}

impl Snapshot {
    /// Sorted by path.
    pub fn unsearched(&self) -> impl Iterator<Item = Unsearched<'_>> {
        self.manifest.skipped.iter().filter_map(|file| {
            let is_wanted = match file.reason {
                Skip::Binary | Skip::Empty | Skip::Special | Skip::Worktree => return None,
                Skip::LockFile
                | Skip::Minified
                | Skip::LfsPointer
                | Skip::Secret
                | Skip::Link
                | Skip::Installed => false,
                Skip::TooLarge(_)
                | Skip::Name
                | Skip::Unreadable(_)
                | Skip::Notebook(_)
                | Skip::Chunker(_)
                | Skip::NotCheckedOut
                | Skip::EmptySubmodule => true,
            };
            Some(Unsearched { path: &file.path, reason: file.reason.without_quotation(), is_wanted })
        })
    }

    /// What to tell whoever reads a sparse checkout, where any list may be incomplete.
    pub fn sparse_checkout_note(&self) -> Option<String> {
        const NAMED: usize = 3;
        let mut left_out = self.manifest.skipped.iter().filter(|file| file.reason == Skip::NotCheckedOut);
        let named: Vec<&str> = left_out.by_ref().take(NAMED).map(|file| file.path.as_str()).collect();
        let more = if left_out.next().is_some() { " and more" } else { "" };
        (!named.is_empty()).then(|| {
            format!("this sparse checkout leaves out {}{more}; `git sparse-checkout add` brings in what should be searched", named.join(", "))
        })
    }
}
