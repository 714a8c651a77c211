//! A reader of a history that can also look at the work tree.

use std::ops::Deref;

use inquest_commits::Error;
use inquest_git::{Deadline, Remote};

use crate::objects::CatFile;
use crate::source::unreadable;
use crate::work_tree::WorkTree;

pub struct Reader<'a> {
    pub commits: inquest_commits::Reader<'a>,
    pub(crate) tree: WorkTree,
    pub(crate) deadline: Deadline,
}

impl<'a> Deref for Reader<'a> {
    type Target = inquest_commits::Reader<'a>;

    fn deref(&self) -> &Self::Target {
        &self.commits
    }
}

impl Reader<'_> {
    /// Where the repository was cloned from.
    pub fn origin(&self) -> Option<Remote> {
        self.tree.origin(&self.deadline)
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> Result<String, Error> {
        inquest_git::run(&self.tree.top, arguments, &self.deadline).map_err(unreadable)
    }

    pub(crate) fn objects(&self) -> Result<CatFile, Error> {
        CatFile::open(&self.tree.top, &self.tree.head, &self.deadline).map_err(unreadable)
    }
}
