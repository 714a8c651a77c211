//! What there is to see of one repository with no question: its front page, its files, its activity and its diffs.

use std::sync::Arc;

use anyhow::Result;
use inquest_engine::explore::{self, Starter, Structure};
pub use inquest_engine::explore::{Activity, Diff, Folder};
use inquest_engine::{Corpus, Fault, Question, check_question};
use inquest_pipeline::reply::Answer;
use inquest_pipeline::request::given;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::ask::load_preset;
use crate::context::{Context, Operation, Permission};
use crate::review::what_is_reviewed;
use crate::scope::Scope;

const OVERVIEW: &str = "Give me an overview of this repository.";
const MOST_PATHS: usize = 50;

#[derive(Deserialize, ToSchema)]
pub struct ShowFrontPage {
    #[serde(flatten)]
    pub scope: Scope,
    /// The folder whose parts are wanted, in place of the whole repository.
    pub path: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct FrontPage {
    /// Of the whole repository only. No model is used for it, and it has no trace.
    pub overview: Option<Answer>,
    #[serde(flatten)]
    pub structure: Structure,
    pub starters: Vec<Starter>,
}

impl Operation for ShowFrontPage {
    type Output = FrontPage;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<FrontPage> {
        let opened = self.scope.open_one(context).await?;
        let corpus = Corpus::new(vec![opened], context.lookup_slot().await?);
        let folder = given(&self.path).unwrap_or_default().to_owned();
        let overview = if folder.is_empty() { overview(context, corpus.clone()).await? } else { None };
        let read = move |corpus: &Corpus| {
            let opened = &corpus.repositories()[0];
            explore::folder(opened, &folder, 0)?;
            let structure = explore::structure(opened, &folder)?;
            Ok(FrontPage { overview, starters: explore::starters(opened, &structure)?, structure })
        };
        corpus.read(read).await
    }
}

async fn overview(context: &Context, corpus: Arc<Corpus>) -> Result<Option<Answer>> {
    let preset = load_preset(context, Some("offline")).await?;
    // A user's own preset can have that name, and opening a page must not call a model.
    if preset.preset.uses_model() {
        return Ok(None);
    }
    let question = Question { text: OVERVIEW.to_owned(), corpus, preset: Arc::new(preset), session_id: None };
    let asking = context.engine.asking.clone();
    Ok(Some(asking.ask_unrecorded(question, Vec::new(), context.events.clone()).await?.reply))
}

#[derive(Deserialize, ToSchema)]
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

impl Operation for ListFiles {
    type Output = Folder;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Folder> {
        given(&self.matching).map_or(Ok(()), check_question)?;
        let opened = self.scope.open_one(context).await?;
        let corpus = Corpus::new(vec![opened], context.lookup_slot().await?);
        let list = move |corpus: &Corpus| {
            let (opened, offset) = (&corpus.repositories()[0], self.offset.unwrap_or(0));
            match given(&self.matching) {
                Some(words) => Ok(explore::files_matching(opened, words, offset)),
                None => Ok(explore::folder(opened, self.path.as_deref().unwrap_or_default(), offset)?),
            }
        };
        corpus.read(list).await
    }
}

#[derive(Deserialize, ToSchema)]
pub struct ShowActivity {
    #[serde(flatten)]
    pub scope: Scope,
    /// The file or folder whose commits are wanted. Without it, the whole repository.
    pub path: Option<String>,
    /// Files and folders, for each of which it says who knows it.
    #[serde(default)]
    pub parts: Vec<String>,
}

impl Operation for ShowActivity {
    type Output = Activity;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Activity> {
        check_paths(&self.parts)?;
        let opened = self.scope.open_one(context).await?;
        let _slot = context.question_slot().await?;
        explore::activity(opened, Vec::from_iter(given(&self.path).map(str::to_owned)), self.parts).await
    }
}

/// Give at most one of `rev`, `staged` and `diff`, as for a review.
#[derive(Deserialize, ToSchema)]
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

impl Operation for ShowDiff {
    type Output = Diff;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Diff> {
        check_paths(&self.paths)?;
        let reviewed = what_is_reviewed(given(&self.rev), self.staged, self.diff)?;
        let opened = self.scope.open_one(context).await?;
        let _slot = context.question_slot().await?;
        explore::diff(opened, reviewed, self.paths).await
    }
}

fn check_paths(paths: &[String]) -> Result<(), Fault> {
    if paths.len() > MOST_PATHS {
        return Err(Fault::invalid(format!("give up to {MOST_PATHS} paths")));
    }
    Ok(())
}
