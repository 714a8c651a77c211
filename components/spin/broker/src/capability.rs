//! Binds the capabilities that an agent imports to its stage's gate. A `Stop` becomes an error.

use inquest_pipeline::capability::Towards;
use inquest_pipeline::types::{
    Evidence, GraphTool, LogLevel, ModelError, Prompt, Provenance, Query, Relations, TokenBudget,
};

use crate::Exported;
use crate::exports::inquest::plugin::{graph, history, log, model, search};
use crate::stage::Stage;

impl model::Guest for Exported {
    fn budget() -> TokenBudget {
        Stage::call(async |gate| gate.budget()).unwrap_or(TokenBudget { input: 0, output: 0 })
    }

    fn complete(prompt: Prompt) -> Result<String, ModelError> {
        Stage::call(async |gate| gate.complete(prompt).await).map_err(ModelError::Unavailable)?
    }
}

impl search::Guest for Exported {
    fn find(query: Query) -> Result<Vec<Evidence>, String> {
        Stage::call(async |gate| gate.find(query).await)?
    }

    fn definitions(symbol: String, limit: u32) -> Result<Vec<Evidence>, String> {
        Stage::call(async |gate| gate.definitions(symbol, limit).await)?
    }

    fn references(symbol: String, limit: u32) -> Result<Vec<Evidence>, String> {
        Stage::call(async |gate| gate.references(symbol, limit).await)?
    }

    fn read(path: String, line: u32) -> Result<Option<Evidence>, String> {
        Stage::call(async |gate| gate.read(path, line).await)?
    }

    fn outline(limit: u32) -> Result<Vec<String>, String> {
        Stage::call(async |gate| gate.outline(limit).await)?
    }
}

impl history::Guest for Exported {
    fn explain(text: String, ids: Vec<String>, limit: u32) -> Result<Provenance, String> {
        Stage::call(async |gate| gate.explain(text, &ids, limit).await)?
    }
}

impl graph::Guest for Exported {
    fn callers(id: String, symbol: String, depth: u32, limit: u32) -> Result<Relations, String> {
        Stage::call(async |gate| gate.walk(Towards::Callers, (id, symbol), depth, limit).await)?
    }

    fn callees(id: String, symbol: String, depth: u32, limit: u32) -> Result<Relations, String> {
        Stage::call(async |gate| gate.walk(Towards::Callees, (id, symbol), depth, limit).await)?
    }

    fn guide() -> String {
        Stage::call(async |gate| gate.guide()).unwrap_or_default()
    }

    fn tools() -> Vec<GraphTool> {
        Stage::call(async |gate| gate.tools()).unwrap_or_default()
    }

    fn call(tool: String, arguments: String) -> Result<String, String> {
        Stage::call(async |gate| gate.call(&tool, &arguments).await)?
    }
}

impl log::Guest for Exported {
    fn write(level: LogLevel, message: String) {
        Stage::with(|stage| {
            if stage.check_running().is_ok() {
                stage.log_printed();
                stage.gate.broker.log(level, &message);
            }
        });
    }
}
