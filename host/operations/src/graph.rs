//! Calls one of the code graph's tools.

use anyhow::Result;
pub use inquest_engine::is_answered_by_map;
use inquest_engine::{Corpus, Origin, answer_from_map, projects_from_map};
use inquest_graph::{Call, Error, Graph, Object, PROGRAM, Settings};

use crate::context::{Caller, Context, Operation, Permission};
use crate::scope::{Open, Scope};

/// The graph's program, with the settings of the caller's preset. Fails with an install hint if it is missing.
pub fn graph_program(context: &Context) -> Result<Graph> {
    context.engine.graph.program(context.preset.as_deref())
}

pub struct CallGraph(pub Call);

impl Operation for CallGraph {
    type Output = Object;
    /// Whether a call changes the graph depends on its arguments, so the graph itself refuses those that do.
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Object> {
        let Caller { origin, may_change } = context.caller;
        let settings = context.engine.graph.settings_with(context.preset.as_deref())?;
        let program = match graph_program(context) {
            Ok(program) => program,
            // A program that the user named is missed, and not replaced.
            Err(_) if settings.cli_path.as_os_str() == PROGRAM && is_answered_by_map(self.0.tool()) => {
                return ask_the_map(context, self.0, settings).await;
            }
            Err(missing) => return Err(missing),
        };
        let _slot = context.question_slot().await?;
        context.engine.graph.call(&program, self.0, origin, may_change).await
    }
}

async fn ask_the_map(context: &Context, call: Call, settings: Settings) -> Result<Object> {
    if call.changes() && !context.caller.may_change {
        return Err(Error::Denied(call.tool().full_name()).into());
    }
    if call.tool().name == "list_projects" {
        let _slot = context.lookup_slot().await?;
        let all = context.engine.repositories.list().await?;
        return Ok(projects_from_map(&all, &call, context.caller.origin != Origin::Network));
    }
    let named = ["project", "repo_path"].iter().find_map(|key| call.arguments().get(*key)?.as_str());
    let repositories = Scope::of(named.map(str::to_owned).or(settings.project)).open(context).await?;
    let corpus = Corpus::new(repositories, context.question_slot().await?);
    corpus.read(move |corpus| answer_from_map(&corpus.repositories()[0], &call, settings.max_chars)).await
}
