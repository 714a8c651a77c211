//! What there is to see of one repository with no question: its front page, its files, its activity and its diffs.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::{Clock, Deadline};
use inquest_pipeline::reply::Answer;
use inquest_pipeline::request::{check_name, given};
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::explore::{self, Activity, Diff, Folder, Starter, Structure};
use crate::fault::{Fault, history_fault};
use crate::history::BUDGET;
use crate::origin::Origin;
use crate::question::check_question;

const MOST_PATHS: usize = 50;

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ShowFrontPage {
    #[serde(flatten)]
    pub scope: Scope,
    /// The folder whose parts are wanted, in place of the whole repository.
    pub path: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FrontPage {
    /// Of the whole repository only. No model is used for it, and it has no trace.
    pub overview: Option<Answer>,
    #[serde(flatten)]
    pub structure: Structure,
    pub starters: Vec<Starter>,
}

/// The overview is an answer, so it is left to whoever runs the agents.
impl Request for ShowFrontPage {
    type Reply = FrontPage;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn answer(self, corpus: &Corpus, _: Origin, _: &Arc<dyn Clock>) -> Result<FrontPage> {
        let (opened, folder) = (corpus.only()?, given(&self.path).unwrap_or_default());
        explore::folder(opened, folder, 0)?;
        let structure = explore::structure(opened, folder)?;
        Ok(FrontPage { overview: None, starters: explore::starters(opened, &structure)?, structure })
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ListFiles {
    #[serde(flatten)]
    pub scope: Scope,
    /// The folder to list. Without it, the root.
    pub path: Option<String>,
    /// In place of a folder, lists the files whose paths hold all of these words.
    pub matching: Option<String>,
    /// How many entries to pass over.
    pub offset: Option<usize>,
}

impl Request for ListFiles {
    type Reply = Folder;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, _: Origin) -> Result<(), Fault> {
        given(&self.matching).map_or(Ok(()), check_question)
    }

    fn answer(self, corpus: &Corpus, _: Origin, _: &Arc<dyn Clock>) -> Result<Folder> {
        let (opened, offset) = (corpus.only()?, self.offset.unwrap_or(0));
        match given(&self.matching) {
            Some(words) => Ok(explore::files_matching(opened, words, offset)),
            None => Ok(explore::folder(opened, self.path.as_deref().unwrap_or_default(), offset)?),
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ShowActivity {
    #[serde(flatten)]
    pub scope: Scope,
    /// The file or folder whose commits are wanted. Without it, the whole repository.
    pub path: Option<String>,
    /// Files and folders, for each of which it says who knows it.
    #[serde(default)]
    pub parts: Vec<String>,
}

impl Request for ShowActivity {
    type Reply = Activity;
    const READS_HISTORY: bool = true;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, _: Origin) -> Result<(), Fault> {
        check_paths(&self.parts)
    }

    fn answer(self, corpus: &Corpus, _: Origin, clock: &Arc<dyn Clock>) -> Result<Activity> {
        let within = Vec::from_iter(given(&self.path).map(str::to_owned));
        explore::activity(corpus.only()?, &within, self.parts, clock)
    }
}

/// Give at most one of `rev`, `staged` and `diff`, as for a review.
#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ShowDiff {
    #[serde(flatten)]
    pub scope: Scope,
    pub rev: Option<String>,
    #[serde(default)]
    pub staged: bool,
    pub diff: Option<String>,
    /// Keeps only these files.
    #[serde(default)]
    pub paths: Vec<String>,
}

/// It shows only what is committed. A host shows the other changes itself.
impl Request for ShowDiff {
    type Reply = Diff;
    const READS_HISTORY: bool = true;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn check(&self, _: Origin) -> Result<(), Fault> {
        check_paths(&self.paths)?;
        check_name("a revision", given(&self.rev).unwrap_or_default()).map_err(Fault::invalid)
    }

    fn answer(self, corpus: &Corpus, _: Origin, clock: &Arc<dyn Clock>) -> Result<Diff> {
        let Some(range) = given(&self.rev).filter(|_| !self.staged && self.diff.is_none()) else {
            return Err(Fault::invalid("a bundle has no work tree, so give only `rev`").into());
        };
        let opened = corpus.only()?;
        let reader = opened.history(Deadline::new(BUDGET, clock)).map_err(Fault::invalid)?;
        let difference = reader.committed(range).map_err(history_fault)?;
        explore::diff(opened, &reader, &difference, Some(range), &self.paths, &**clock)
    }
}

fn check_paths(paths: &[String]) -> Result<(), Fault> {
    if paths.len() > MOST_PATHS {
        return Err(Fault::invalid(format!("give up to {MOST_PATHS} paths")));
    }
    Ok(())
}
