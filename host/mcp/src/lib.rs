//! Inquest as an MCP server: its own tools, and the code graph's when that program is there.

mod answers;
mod catalogue;
mod progress;
mod text;
mod vectors;

use std::sync::Arc;

use anyhow::{Context, Result};
use inquest_engine::graph::Access;
use inquest_engine::{Engine, Events, PresetSource};
use inquest_graph::{Call, Object, PROMPT_CARD};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, InitializeResult,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncRead, AsyncWrite};

use catalogue::Offer;

const INSTRUCTIONS: &str = "Use ask for a cited answer about a repository, search and read for its code, and \
                            history for the commits behind it.\n";

/// Who is calling, which decides what they can reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    /// The user's own agent, which may name any folder or URL.
    Local,
    /// Reaches registered repositories alone, by name.
    Remote { may_change: bool },
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Server {
    engine: Engine,
    access: Access,
    preset: Option<Arc<PresetSource>>,
    vectors: Option<Arc<vectors::Filler>>,
}

impl Server {
    pub fn new(engine: Engine, audience: Audience) -> Self {
        let access = match audience {
            Audience::Local => Access { confined: false, may_change: true },
            Audience::Remote { may_change } => Access { confined: true, may_change },
        };
        Self { engine, access, preset: None, vectors: None }
    }

    /// Answers with this preset by default, and takes the graph's settings from it.
    pub fn with_preset(self, preset: PresetSource) -> Self {
        Self { preset: Some(Arc::new(preset)), ..self }
    }

    pub fn read_only(self) -> Self {
        Self { access: Access { may_change: false, ..self.access }, ..self }
    }

    /// Computes the vectors of each folder in the background, once it has been asked about.
    pub fn filling_vectors(self) -> Self {
        Self { vectors: Some(Arc::default()), ..self }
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

    fn graph(&self) -> Result<inquest_graph::Graph> {
        self.engine.graph(self.preset.as_deref())
    }

    async fn run(&self, offer: Offer, arguments: Object, events: &Events) -> Result<String> {
        match offer {
            Offer::Own(tool) => self.answer(tool, arguments, events).await,
            Offer::Graph(tool) => {
                let call = Call::new(tool.name, arguments)?;
                let reply = self.engine.call_graph(&self.graph()?, call, self.access).await?;
                Ok(serde_json::Value::from(reply).to_string())
            }
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> InitializeResult {
        let card = if self.graph().is_ok() { PROMPT_CARD } else { "" };
        InitializeResult::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("inquest", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{INSTRUCTIONS}{card}").trim_end())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(catalogue::listing(self.access, self.graph().is_ok())))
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
        let outcome = tokio::select! {
            outcome = self.run(offer, request.arguments.unwrap_or_default(), &events) => outcome,
            () = context.ct.cancelled() => Err(anyhow::anyhow!("the call was cancelled")),
            never = reporting => match never {},
        };
        let result = match outcome {
            Ok(reply) => CallToolResult::success(vec![ContentBlock::text(reply)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]),
        };
        Ok(result.into())
    }
}
