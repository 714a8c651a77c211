//! Serves a Spin edge the evidence for its questions. The edge runs the stages and calls the models.

use anyhow::Result;
use inquest_corpus::requests::check_count;
use inquest_corpus::requests::why::{Why, WhyQuestion};
use inquest_corpus::with_content;
use inquest_engine::{
    Corpus, Fault, FaultKind, Leases, Lookups, OpenRepository, SurveyedQuestion, at_revision, check_question,
};
use inquest_pipeline::capability::Lookup;
use inquest_pipeline::edge::{LeasedSnapshots, LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};
use inquest_pipeline::types::Turn;
use serde::Deserialize;
use serde_json::Value;

use crate::context::{Context, Operation, Permission};
use crate::requests;
use crate::scope::{Open, Scope};

/// Surveys a question, and takes a lease on the snapshots that it will read.
impl Operation for OpenQuestion {
    type Output = OpenedQuestion;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<OpenedQuestion> {
        let Self { question, repo_names, earlier, rev } = self;
        check_question(&question)?;
        check_count(repo_names.len())?;
        let repositories = open_at(context, Scope::of(repo_names), rev.as_deref()).await?;
        let corpus = Corpus::new(repositories, context.lookup_slot().await?);
        let turns = Vec::from_iter(earlier.map(|question| Turn { question, answer: String::new() }));
        let SurveyedQuestion { text, search_text, survey } =
            corpus.survey(question, turns, context.engine.settings.secrets).await?;
        let snapshots = corpus
            .repositories()
            .iter()
            .map(|opened| context.engine.leases.take(opened, rev.as_deref()))
            .collect();
        Ok(OpenedQuestion { question: text, survey, pin: LeasedSnapshots { snapshots, search_text }, rev })
    }
}

/// Words the question about some lines, for the edge to answer with its own agents and provider.
#[derive(Deserialize)]
pub struct PoseWhy(Why);

impl Operation for PoseWhy {
    type Output = WhyQuestion;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<WhyQuestion> {
        requests::answer(self.0, context).await
    }
}

/// Answers one capability call from those snapshots.
impl Operation for LookupRequest {
    type Output = LookedUp;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<LookedUp> {
        let Self { pin, lookup } = self;
        if matches!(lookup, Lookup::GraphCall { may_change: true, .. }) && !context.caller.may_change {
            let refusal = "this token can only ask, and a stage with `graph_write` needs INQUEST_TOKEN";
            return Err(Fault::new(FaultKind::Forbidden, refusal).into());
        }
        let needs_graph = matches!(lookup, Lookup::Walk(_) | Lookup::GraphCall { .. });
        let waits_on_program = needs_graph || lookup.reads_history();

        let repositories = leased(context, &pin).await?;
        let slot =
            if waits_on_program { context.question_slot().await? } else { context.lookup_slot().await? };
        let corpus = Corpus::new(repositories, slot);
        let mut lookups = Lookups::new(corpus.clone(), pin.search_text, context.engine.settings.secrets);
        if needs_graph {
            let program = context
                .engine
                .graph
                .program(None)
                .map_err(|error| Fault::unavailable(format!("{error:#}")))?;
            lookups = lookups.with_graph(program, None);
        }
        let lookup = corpus.read(|corpus| with_content(corpus, lookup)).await?;
        Ok(match lookups.answer(lookup).await {
            Ok(value) => LookedUp { value, error: None, warnings: corpus.notes() },
            Err(error) => LookedUp { value: Value::Null, error: Some(error), warnings: corpus.notes() },
        })
    }
}

/// A host that did not open the question, or has restarted, can go on if it has the same files.
async fn leased(context: &Context, pin: &LeasedSnapshots) -> Result<Vec<OpenRepository>> {
    check_count(pin.snapshots.len())?;
    let leases = &context.engine.leases;
    let mut repositories = Vec::new();
    for key @ (name, _) in &pin.snapshots {
        if let Some(opened) = leases.get(key) {
            repositories.push(opened);
            continue;
        }
        let revision = Leases::revision(key);
        let opened = open_at(context, Scope::of([name.clone()]), revision).await?.remove(0);
        if leases.take(&opened, revision) != *key {
            let message = format!("{name} changed while the question was answered; ask again");
            return Err(Fault::new(FaultKind::Conflict, message).into());
        }
        repositories.push(opened);
    }
    Ok(repositories)
}

async fn open_at(context: &Context, scope: Scope, revision: Option<&str>) -> Result<Vec<OpenRepository>> {
    let mut repositories = scope.open(context).await?;
    if let Some(revision) = revision {
        let _slot = context.question_slot().await?;
        for opened in &mut repositories {
            *opened = at_revision(opened.clone(), revision.to_owned(), context.events.clone()).await?;
        }
    }
    Ok(repositories)
}
