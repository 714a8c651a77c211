//! Speaks the protocol: lists the tools, and turns each call into an operation.

use anyhow::{Context as _, Result};
use inquest_corpus::tools::INSTRUCTIONS;
use inquest_graph::{Call, Object, PROMPT_CARD};
use inquest_operations::Context;
use inquest_operations::graph::{CallGraph, graph_program};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InitializeResult,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::catalogue::{Offer, listing};
use crate::{progress, tools};

/// Cheap to clone.
#[derive(Clone)]
pub struct Server {
    context: Context,
}

impl Server {
    /// The context's caller decides what the tools can reach.
    pub fn new(context: Context) -> Self {
        Self { context }
    }

    /// One session of JSON lines, which ends when the client closes `input`.
    pub async fn serve_lines(
        self,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Result<()> {
        match self.serve((input, output)).await {
            Ok(running) => running.waiting().await.map(drop).context("the MCP server failed"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => {
                Err(error).context("the client did not start an MCP session; run this from an MCP client")
            }
        }
    }

    fn has_graph(&self) -> bool {
        graph_program(&self.context).is_ok()
    }
}

async fn run(context: &Context, offer: Offer, arguments: Object) -> Result<String> {
    match offer {
        Offer::Own(tool) => tools::call(tool, context, arguments).await,
        Offer::Graph(tool) => {
            let reply = context.call(CallGraph(Call::new(tool.name, arguments)?)).await?;
            Ok(serde_json::Value::from(reply).to_string())
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        let card = if self.has_graph() { PROMPT_CARD } else { "" };
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("inquest", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{INSTRUCTIONS}{card}").trim_end())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(listing(self.context.caller, self.has_graph())))
    }

    /// A failure is a result and no protocol error, so that the model reads it and can try again.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let offer =
            Offer::named(&request.name).map_err(|unknown| ErrorData::invalid_params(unknown, None))?;
        let (events, reporting) = progress::channel(&context);
        let caller = self.context.with_listener(events);
        let outcome = tokio::select! {
            outcome = run(&caller, offer, request.arguments.unwrap_or_default()) => outcome,
            () = context.ct.cancelled() => Err(anyhow::anyhow!("the call was cancelled")),
            never = reporting => match never {},
        };
        tracing::debug!(tool = &*request.name, failed = outcome.is_err(), "called a tool");
        let result = match outcome {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(reply)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(result.into())
    }
}
