//! Binds the capabilities that an agent imports to its stage's gate. A `Stop` becomes a trap.

use inquest_pipeline::capability::Towards;

use crate::agent::State;
use crate::bindings::plugin::inquest::plugin::{graph, history, log, model, search};
use crate::bindings::{Mirror, wire};

type Answer<T> = wasmtime::Result<Result<T, String>>;

impl wire::Host for State {}

impl model::Host for State {
    async fn budget(&mut self) -> wasmtime::Result<wire::TokenBudget> {
        Ok(self.gate.budget()?.mirror())
    }

    async fn complete(&mut self, prompt: wire::Prompt) -> wasmtime::Result<Result<String, wire::ModelError>> {
        Ok(self.gate.complete(prompt.mirror()).await?.mirror())
    }
}

impl search::Host for State {
    async fn find(&mut self, query: wire::Query) -> Answer<Vec<wire::Evidence>> {
        Ok(self.gate.find(query.mirror()).await?.mirror())
    }

    async fn definitions(&mut self, symbol: String, limit: u32) -> Answer<Vec<wire::Evidence>> {
        Ok(self.gate.definitions(symbol, limit).await?.mirror())
    }

    async fn references(&mut self, symbol: String, limit: u32) -> Answer<Vec<wire::Evidence>> {
        Ok(self.gate.references(symbol, limit).await?.mirror())
    }

    async fn read(&mut self, path: String, line: u32) -> Answer<Option<wire::Evidence>> {
        Ok(self.gate.read(path, line).await?.mirror())
    }

    async fn outline(&mut self, limit: u32) -> Answer<Vec<String>> {
        Ok(self.gate.outline(limit).await?)
    }
}

impl history::Host for State {
    async fn explain(&mut self, text: String, ids: Vec<String>, limit: u32) -> Answer<wire::Provenance> {
        Ok(self.gate.explain(text, &ids, limit).await?.mirror())
    }
}

impl graph::Host for State {
    async fn callers(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> Answer<wire::Relations> {
        Ok(self.gate.walk(Towards::Callers, (id, symbol), depth, limit).await?.mirror())
    }

    async fn callees(
        &mut self,
        id: String,
        symbol: String,
        depth: u32,
        limit: u32,
    ) -> Answer<wire::Relations> {
        Ok(self.gate.walk(Towards::Callees, (id, symbol), depth, limit).await?.mirror())
    }

    async fn guide(&mut self) -> wasmtime::Result<String> {
        Ok(self.gate.guide()?)
    }

    async fn tools(&mut self) -> wasmtime::Result<Vec<wire::GraphTool>> {
        Ok(self.gate.tools()?.mirror())
    }

    async fn call(&mut self, tool: String, arguments: String) -> Answer<String> {
        Ok(self.gate.call(&tool, &arguments).await?)
    }
}

impl log::Host for State {
    async fn write(&mut self, level: wire::LogLevel, message: String) -> wasmtime::Result<()> {
        self.log_printed();
        self.gate.broker.log(level.mirror(), &message);
        self.last_words = matches!(level, wire::LogLevel::Error).then_some(message);
        Ok(())
    }
}
