//! Calls one of the code graph's tools.

use anyhow::Result;
use inquest_graph::{Call, Graph, Object};

use crate::context::{Caller, Context, Operation, Permission};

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
        let program = graph_program(context)?;
        let _slot = context.question_slot().await?;
        context.engine.graph.call(&program, self.0, origin, may_change).await
    }
}
