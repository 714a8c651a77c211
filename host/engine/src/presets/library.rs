//! The built-in presets and the user's own.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use inquest_corpus::Fault;
use inquest_graph::Graph;
use inquest_models::{Endpoint, Provider};
use inquest_pipeline::Preset;
use inquest_pipeline::capability::Capability;
use inquest_pipeline::preset::{BUILT_IN, Component, Model};
use inquest_pipeline::spelling::suggest;
use inquest_runtime::Agent;

use super::source::PresetSource;
use crate::components::Components;
use crate::graph::CodeGraph;
use crate::settings::Settings;
use crate::threads::{blocking, locked};

/// A preset whose components have been compiled and whose models have been resolved.
pub struct ReadyPreset {
    pub preset: Preset,
    pub(crate) reference: String,
    /// By stage name.
    pub(crate) agents: HashMap<String, Agent>,
    pub(crate) endpoints: HashMap<String, Endpoint>,
    /// Present when a stage is granted it.
    pub(crate) graph: Option<Graph>,
}

impl ReadyPreset {
    pub fn can_change_graph(&self) -> bool {
        self.preset.stages.iter().any(|stage| stage.capabilities.contains(&Capability::GraphWrite))
    }
}

pub struct Presets {
    settings: Arc<Settings>,
    components: Arc<Components>,
    graph: Arc<CodeGraph>,
    /// One for each preset, so that those who wait for it to be compiled hold no thread.
    loading: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

impl Presets {
    pub(crate) fn new(settings: Arc<Settings>, components: Arc<Components>, graph: Arc<CodeGraph>) -> Self {
        Self { settings, components, graph, loading: Mutex::default() }
    }

    /// The names of the built-in presets, and then those of the user's own.
    pub fn names(&self) -> Vec<String> {
        let files =
            std::fs::read_dir(self.settings.config_dir.join("presets")).into_iter().flatten().flatten();
        let mut own: Vec<String> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()))
            .collect();
        own.retain(|name| BUILT_IN.iter().all(|(built_in, _)| built_in != name));
        own.sort();
        BUILT_IN.iter().map(|(name, _)| (*name).to_owned()).chain(own).collect()
    }

    /// Takes a name or a path. A bare name is never looked for in the current folder, which may be someone
    /// else's repository.
    pub fn find(&self, reference: &str) -> Result<PresetSource> {
        if reference.contains('/') || reference.ends_with(".toml") {
            return PresetSource::read(Path::new(reference));
        }
        self.named(reference)
    }

    /// For a caller who may not name a file: only one of [`Presets::names`] will do.
    pub fn named(&self, name: &str) -> Result<PresetSource> {
        if let Some((_, text)) = BUILT_IN.iter().find(|(built_in, _)| *built_in == name) {
            return Ok(PresetSource { name: name.to_owned(), path: None, text: (*text).to_owned() });
        }
        let names = self.names();
        if !names.iter().any(|known| known == name) {
            let advice = suggest(name, names.iter().map(String::as_str));
            bail!(Fault::invalid(format!("there is no preset `{name}`. {advice}")));
        }
        PresetSource::read(&self.settings.config_dir.join("presets").join(format!("{name}.toml")))
    }

    /// Refuses a preset that cannot work here, with the line of the stage and the reason.
    pub async fn load(self: &Arc<Self>, source: &PresetSource) -> Result<ReadyPreset> {
        let mut ready = self.load_without_models(source).await?;
        for stage in &ready.preset.stages {
            if let Some(model) = &stage.model {
                let endpoint = self.endpoint(model).with_context(|| source.at(stage))?;
                ready.endpoints.insert(stage.name.clone(), endpoint);
            }
        }
        Ok(ready)
    }

    /// Enough for a replay, or for a check of the preset on a machine with no provider.
    pub async fn load_without_models(self: &Arc<Self>, source: &PresetSource) -> Result<ReadyPreset> {
        let presets = self.clone();
        let source = source.clone();
        let lock = locked(&self.loading).entry(source.reference()).or_default().clone();
        let guard = lock.lock_owned().await;
        blocking(move || {
            let _guard = guard;
            presets.load_components(&source)
        })
        .await
    }

    fn load_components(&self, source: &PresetSource) -> Result<ReadyPreset> {
        let preset = source.parse()?;
        let graph = match preset.graph_stage() {
            Some(stage) => Some(self.graph.program(Some(source)).with_context(|| source.at(stage))?),
            None => None,
        };
        let mut agents = HashMap::new();
        for stage in &preset.stages {
            let agent = match &stage.component {
                Component::BuiltIn => self.components.built_in_agent(stage.role),
                Component::File { path, sha256 } => {
                    self.components.plugin_agent(&source.folder().join(path), sha256.as_deref())
                }
            };
            agents.insert(stage.name.clone(), agent.with_context(|| source.at(stage))?);
        }
        Ok(ReadyPreset { preset, reference: source.reference(), agents, endpoints: HashMap::new(), graph })
    }

    pub(crate) fn endpoint(&self, model: &Model) -> Result<Endpoint> {
        let settings = &self.settings;
        let provider: Provider = match &model.provider {
            Some(name) => name.parse()?,
            None => settings.provider.context(
                "it needs a model, and no provider is chosen; set INQUEST_PROVIDER to groq, openai, anthropic, \
                 ollama or openai-compatible, or use --preset offline",
            )?,
        };
        let everywhere = settings.model.as_ref().filter(|_| Some(provider) == settings.provider);
        let provider_settings = settings.providers.get(&provider).cloned().unwrap_or_default();
        Ok(Endpoint::new(provider, &provider_settings, everywhere.unwrap_or(&model.name))?)
    }
}
