//! The MCP tools that a bundle has.

use std::sync::Arc;

use anyhow::{Result, bail};
use inquest_corpus::Clock;
use inquest_corpus::bundle::Bundled;
use inquest_corpus::requests::grep::Grep;
use inquest_corpus::requests::history::History;
use inquest_corpus::requests::map::AskMap;
use inquest_corpus::requests::why::Why;
use inquest_corpus::tools::{Action, INSTRUCTIONS, OWN_TOOLS, OwnTool, read_request, search_request, text};
use inquest_pipeline::edge::ToolOutcome;
use inquest_signature::Object;
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::shelf::Shelf;

#[derive(Deserialize)]
pub struct Call {
    name: String,
    arguments: Option<Object>,
}

pub fn offer() -> Value {
    let describe = |tool: &OwnTool| {
        let parameters =
            Vec::from_iter(tool.parameters.iter().copied().filter(|parameter| parameter.name != "rev"));
        // A question may go to a provider.
        let reaches_out = matches!(tool.action, Action::Ask | Action::Why);
        json!({
            "name": tool.name, "description": tool.description, "inputSchema": inquest_signature::schema(&parameters),
            "annotations": { "readOnlyHint": true, "destructiveHint": false, "openWorldHint": reaches_out },
        })
    };
    let tools = OWN_TOOLS.iter().filter(|tool| tool.action != Action::Review);
    json!({ "instructions": INSTRUCTIONS.trim_end(), "tools": Vec::from_iter(tools.map(describe)) })
}

pub fn call(shelf: &Shelf, Call { name, arguments }: Call, clock: &Arc<dyn Clock>) -> Result<ToolOutcome> {
    let Some(tool) = OWN_TOOLS.iter().find(|tool| tool.name == name) else { bail!("there is no such tool") };
    let given = arguments.unwrap_or_default();
    let repository = given.get("repo").cloned();
    let (scope, mut arguments) = tool.arguments(given)?;
    Ok(ToolOutcome::Text(match tool.action {
        Action::Ask => {
            arguments["repo_name"] = json!(repository.as_ref().and_then(Value::as_str));
            return Ok(ToolOutcome::Ask(arguments));
        }
        Action::Why => {
            let question = shelf.answer(Why { scope, ..from_value(arguments)? }, clock)?;
            return Ok(ToolOutcome::Ask(json!(question)));
        }
        Action::Search => {
            let request = search_request(scope, arguments)?;
            text::hits(&request.query.clone(), &shelf.answer(request, clock)?)
        }
        Action::Grep => text::matches(&shelf.answer(Grep { scope, ..from_value(arguments)? }, clock)?),
        Action::Map => text::map(&shelf.answer(AskMap { scope, ..from_value(arguments)? }, clock)?),
        Action::Read => text::lines(&shelf.answer(read_request(scope, arguments)?, clock)?),
        Action::History => text::commits(&shelf.answer(History { scope, ..from_value(arguments)? }, clock)?),
        Action::ListRepositories => {
            let line = |about: &Bundled| format!("{}: {}", about.name, text::contents(&about.summary));
            Vec::from_iter(shelf.repositories.iter().map(line)).join("\n")
        }
        Action::Review => bail!("a bundle cannot review a change"),
    }))
}
