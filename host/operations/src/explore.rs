//! The front page and the diffs of a repository, which need its agents and its work tree.

use std::sync::Arc;

use anyhow::Result;
pub use inquest_corpus::explore::{Activity, Diff, Folder};
use inquest_corpus::requests::Request;
pub use inquest_corpus::requests::explore::{FrontPage, ListFiles, ShowActivity, ShowDiff, ShowFrontPage};
use inquest_engine::{Corpus, Question, review};
use inquest_pipeline::reply::Answer;
use inquest_pipeline::request::{OVERVIEW, given};

use crate::ask::load_preset;
use crate::context::{Context, Operation, Permission};
use crate::review::what_is_reviewed;
use crate::scope::Open;

impl Operation for ShowFrontPage {
    type Output = FrontPage;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<FrontPage> {
        let opened = self.scope.open_one(context).await?;
        let corpus = Corpus::new(vec![opened], context.lookup_slot().await?);
        let is_of_whole = given(&self.path).is_none();
        let overview = if is_of_whole { overview(context, corpus.clone()).await? } else { None };
        let origin = context.caller.origin;
        let page = corpus.read_with_clock(move |corpus, clock| self.answer(corpus, origin, clock)).await?;
        Ok(FrontPage { overview, ..page })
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

impl Operation for ShowDiff {
    type Output = Diff;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Diff> {
        self.check(context.caller.origin)?;
        let reviewed = what_is_reviewed(given(&self.rev), self.staged, self.diff)?;
        let opened = self.scope.open_one(context).await?;
        let _slot = context.question_slot().await?;
        review::diff(opened, reviewed, self.paths).await
    }
}
