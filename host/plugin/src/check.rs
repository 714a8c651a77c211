//! Describes a built plugin, and runs it once in the sandbox.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use inquest_pipeline::Broker;
use inquest_pipeline::capability::Capability;
use inquest_pipeline::chunking::SourceFile;
use inquest_pipeline::preset::{Role, View};
use inquest_pipeline::trace::LogLine;
use inquest_pipeline::types::Contribution;
use inquest_runtime::{Interfaces, PluginFile, Runtime};
use serde::Serialize;
use serde_json::Value;

use crate::sample;

/// How to try a plugin.
pub struct Trial {
    /// Where compiled components are kept.
    pub cache: PathBuf,
    /// An agent's settings, each as `name=value`.
    pub settings: Vec<String>,
    pub names_only: bool,
    /// A file for a chunker to cut, in place of the sample's.
    pub source: Option<PathBuf>,
}

#[derive(Default, Serialize)]
pub struct Report {
    /// `agent` or `chunker`.
    pub kind: &'static str,
    pub sha256: String,
    pub bytes: usize,
    pub exports: Vec<String>,
    pub imports: Vec<String>,
    /// Those that it imports, which its stage must be granted if it calls them.
    pub capabilities: Vec<Capability>,
    /// The question or the path that it was tried on.
    pub sample: String,
    /// The role that its contribution fits.
    pub role: Option<Role>,
    pub calls: u32,
    pub model_calls: usize,
    pub logs: Vec<LogLine>,
    /// Its contribution or its outline.
    pub output: Option<Value>,
    /// Why it failed, or why a real run would refuse its output.
    pub error: Option<String>,
}

/// An error means that the plugin could not be tried. One that fails its trial has a report.
pub async fn check(path: &Path, trial: Trial) -> Result<Report> {
    ensure!(path.is_file(), "there is no file {}; build the plugin, and name its .wasm file", path.display());
    let file = PluginFile::read(path)?;
    let runtime = Runtime::new(trial.cache.clone())?;
    // Compiling may take seconds, and a signal must be heard meanwhile.
    let compiling = tokio::task::spawn_blocking(move || (runtime.interfaces(&file), runtime, file));
    let (interfaces, runtime, file) = compiling.await?;
    let interfaces = interfaces?;
    let is_chunker = interfaces.is_chunker();
    let capabilities = interfaces.capabilities();
    let Interfaces { imports, exports } = interfaces;
    let sha256 = file.sha256().to_owned();
    let bytes = file.bytes().len();
    let report = Report { sha256, bytes, exports, imports, capabilities, ..Report::default() };
    if is_chunker {
        try_chunker(&runtime, &file, &trial, report)
    } else {
        try_agent(&runtime, &file, &trial, report).await
    }
}

async fn try_agent(runtime: &Runtime, file: &PluginFile, trial: &Trial, report: Report) -> Result<Report> {
    let agent = runtime.agent(file)?;
    ensure!(trial.source.is_none(), "--file is for a chunker, and this is an agent; leave it out");
    let view = if trial.names_only { View::Names } else { View::Full };
    let mut keys = toml::Table::from_iter([("view".to_owned(), view.to_string().into())]);
    keys.insert("capabilities".to_owned(), toml::Value::try_from(&report.capabilities)?);
    let settings =
        trial.settings.iter().map(|setting| parse_setting(setting)).collect::<Result<toml::Table>>()?;
    let settings = toml::Value::from(settings);
    let stage_as =
        |role| sample::run_up_to_plugin(&format!("role = \"{role}\"\n{keys}settings = {settings}"));

    // A stage is shown the same case in any role, so the contribution can say which one it has.
    let (_, task, ledger) = stage_as(Role::Critic)?;
    let (outcome, broker) =
        agent.run(&task, Broker::new(task.permit.clone(), ledger), sample::services()).await;
    let (ledger, usage) = broker.close();
    let role = outcome.as_ref().ok().map(role_of);
    let output = outcome.as_ref().ok().map(serde_json::to_value).transpose()?;
    let (mut run, task, _) = stage_as(role.unwrap_or(Role::Critic))?;
    let record = run.report(task, outcome, usage, 0, &ledger);
    Ok(Report {
        kind: "agent",
        sample: sample::QUESTION.to_owned(),
        role,
        calls: record.usage.calls,
        model_calls: record.usage.model_calls.len(),
        logs: record.usage.logs.clone(),
        output,
        error: record.error.clone(),
        ..report
    })
}

/// A value is read as in a preset, and is plain text if it cannot be.
fn parse_setting(setting: &str) -> Result<(String, toml::Value)> {
    let (name, value) = setting
        .split_once('=')
        .with_context(|| format!("the setting `{setting}` has no value; write it as NAME=VALUE"))?;
    Ok((name.trim().to_owned(), value.trim().parse().unwrap_or_else(|_| value.into())))
}

fn role_of(contribution: &Contribution) -> Role {
    match contribution {
        Contribution::Findings(_) => Role::Navigator,
        Contribution::Analysis(_) => Role::Analyst,
        Contribution::Critique(_) => Role::Critic,
        Contribution::Verdicts(_) => Role::Verifier,
        Contribution::Synthesis(_) => Role::Synthesiser,
    }
}

fn try_chunker(runtime: &Runtime, file: &PluginFile, trial: &Trial, report: Report) -> Result<Report> {
    let mut chunker = runtime.plugin_chunker(file)?;
    ensure!(
        trial.settings.is_empty() && !trial.names_only,
        "--set and --names-only are for an agent, and this is a chunker; leave them out"
    );
    let source = match &trial.source {
        Some(path) => inquest_index::read_source(path).map_err(|reason| {
            anyhow::anyhow!("{} would not be indexed ({reason}); try another file", path.display())
        })?,
        None => SourceFile {
            path: "shop/pricing.py".to_owned(),
            language: "python".to_owned(),
            text: sample::PRICING.to_owned(),
        },
    };
    let outcome = chunker.describe(&source).map(|(outline, _)| outline).map_err(|error| error.to_string());
    let output = outcome.as_ref().ok().map(serde_json::to_value).transpose()?;
    let error = outcome.and_then(|outline| inquest_index::check_outline(&source.text, &outline)).err();
    Ok(Report { kind: "chunker", sample: source.path, output, error, ..report })
}
