//! The request for a review, and the work.

use std::sync::Arc;

use anyhow::Result;
use inquest_engine::review::{Review, Reviewed, review};
use inquest_engine::{Corpus, Fault, OpenRepository, Question};
use inquest_pipeline::request::{check_name, given};
use inquest_question::UNDER_REVIEW;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::ask::load_preset;
use crate::context::{Context, Operation, Permission};
use crate::scope::{Open, Scope};

/// Give at most one of `rev`, `staged` and `diff`. With none, it is all that is not committed.
#[derive(Default, Deserialize, ToSchema)]
pub struct ReviewChange {
    #[serde(flatten)]
    pub scope: Scope,
    /// A commit, `A..B`, or `A...B` for what B has done since it left A.
    pub rev: Option<String>,
    #[serde(default)]
    pub staged: bool,
    /// A unified diff, which the repository may or may not hold already.
    pub diff: Option<String>,
    /// If it uses a model, its agents write a summary.
    pub preset: Option<String>,
}

impl Operation for ReviewChange {
    /// With the repository as the review read it.
    type Output = (Review, OpenRepository);
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Self::Output> {
        let reviewed = what_is_reviewed(given(&self.rev), self.staged, self.diff)?;
        let uses_model = crate::presets::choose_preset(context, given(&self.preset))?.parse()?.uses_model();
        let preset = if uses_model { Some(load_preset(context, given(&self.preset)).await?) } else { None };
        let opened = self.scope.open_one(context).await?;

        let slot = context.question_slot().await?;
        let (mut found, read) = review(opened, reviewed, context.events.clone()).await?;
        if let Some(preset) = preset.filter(|_| !found.files.is_empty()) {
            let corpus = Corpus::new(vec![read.clone()], slot);
            corpus.review.get_or_init(|| found.clone());
            let question = Question {
                text: UNDER_REVIEW.to_owned(),
                corpus,
                preset: Arc::new(preset),
                session_id: None,
            };
            let answer = context.engine.asking.clone().ask(question, context.events.clone()).await?.reply;
            match answer.failures.first().filter(|_| answer.extractive) {
                Some(failure) => found.warnings.push(format!("no summary was written: {}", failure.cause)),
                None => found.summary = Some(answer),
            }
        }
        Ok((found, read))
    }
}

pub(crate) fn what_is_reviewed(
    rev: Option<&str>,
    staged: bool,
    diff: Option<String>,
) -> Result<Reviewed, Fault> {
    match (rev, staged, diff) {
        (None, false, None) => Ok(Reviewed::WorkTree),
        (None, true, None) => Ok(Reviewed::Staged),
        (None, false, Some(diff)) => Ok(Reviewed::Diff(diff)),
        (Some(rev), false, None) => {
            check_name("a revision", rev).map_err(Fault::invalid)?;
            Ok(Reviewed::Revisions(rev.to_owned()))
        }
        _ => Err(Fault::invalid("give only one of `rev`, `staged` and `diff`")),
    }
}
