//! Answers a question.

use std::sync::Arc;

use anyhow::Result;
use inquest_engine::{
    Corpus, Fault, FaultKind, OpenRepository, Origin, Question, ReadyPreset, at_revision, check_question,
};
use inquest_pipeline::reply::Answer;
use inquest_pipeline::request::{check_name, given};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};
use crate::presets::choose_preset;
use crate::scope::{Open, Scope};

/// Other fields, such as `repo_path`, are ignored.
#[derive(Default, Deserialize, ToSchema)]
#[schema(as = Query)]
pub struct Ask {
    pub question: String,
    #[serde(flatten)]
    pub scope: Scope,
    /// A name from `/api/presets`.
    pub preset: Option<String>,
    /// Continues that conversation.
    pub session_id: Option<String>,
    /// A tag, a branch or a commit to answer about, in place of the work tree.
    pub rev: Option<String>,
    /// Continues the conversation of the last question that was asked of the first repository.
    #[serde(skip)]
    pub follows_last: bool,
}

pub struct Answered {
    /// "Not found here" is an answer too.
    pub answer: Answer,
    /// As the question saw them.
    pub repositories: Vec<OpenRepository>,
}

impl Operation for Ask {
    type Output = Answered;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Answered> {
        check_question(&self.question)?;
        let preset = load_preset(context, given(&self.preset)).await?;
        self.checked_session_id(context.caller.origin)?;
        let repositories = self.scope.open(context).await?;
        self.answer(context, preset, repositories).await
    }
}

pub(crate) async fn load_preset(context: &Context, reference: Option<&str>) -> Result<ReadyPreset> {
    let source = choose_preset(context, reference)?;
    let preset =
        context.engine.presets.load(&source).await.map_err(|error| Fault::invalid(format!("{error:#}")))?;
    if preset.can_change_graph() && !context.caller.may_change {
        let name = &preset.preset.name;
        let refusal = format!(
            "the preset `{name}` can change the graph, and the caller may only read it; choose another"
        );
        return Err(Fault::new(FaultKind::Forbidden, refusal).into());
    }
    Ok(preset)
}

impl Ask {
    pub(crate) async fn answer(
        self,
        context: &Context,
        preset: ReadyPreset,
        mut repositories: Vec<OpenRepository>,
    ) -> Result<Answered> {
        let engine = &context.engine;
        let mut session_id = self.checked_session_id(context.caller.origin)?;
        if self.follows_last {
            session_id = Some(engine.traces.last_session(repositories[0].name()).await?);
        }
        let slot = context.question_slot().await?;
        if let Some(revision) = given(&self.rev) {
            for opened in &mut repositories {
                *opened = at_revision(opened.clone(), revision.to_owned(), context.events.clone()).await?;
            }
        }
        let corpus = Corpus::new(repositories.clone(), slot);
        let question = Question { text: self.question, corpus, preset: Arc::new(preset), session_id };
        let trace = engine.asking.clone().ask(question, context.events.clone()).await?;
        Ok(Answered { answer: trace.reply, repositories })
    }

    fn checked_session_id(&self, origin: Origin) -> Result<Option<String>, Fault> {
        if origin == Origin::Terminal {
            return Ok(self.session_id.clone());
        }
        let session_id = given(&self.session_id);
        check_name("a session's id", session_id.unwrap_or_default()).map_err(Fault::invalid)?;
        Ok(session_id.map(str::to_owned))
    }
}
