//! Finds a preset by name or path, and loads all that it needs before a question starts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use inquest_graph::Graph;
use inquest_models::{Endpoint, Provider};
use inquest_pipeline::Preset;
use inquest_pipeline::preset::{BUILT_IN, Capability, Component, Model, Stage};
use inquest_pipeline::spelling::suggest;
use inquest_runtime::{Agent, PluginFile};

use crate::{Engine, Fault, blocking, read_text};

/// A preset's text, and where it came from.
#[derive(Clone)]
pub struct PresetSource {
    pub name: String,
    /// `None` for one that is built in.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl PresetSource {
    pub fn parse(&self) -> Result<Preset> {
        Preset::parse(&self.name, &self.text).map_err(|refusal| anyhow!("{}, {refusal}", self.place()))
    }

    /// What finds it again, from any folder.
    pub(crate) fn reference(&self) -> String {
        self.path.as_ref().map_or(self.name.clone(), |path| path.display().to_string())
    }

    /// What its relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Where one of its stages is, for a message.
    pub fn at(&self, stage: &Stage) -> String {
        format!("{}, line {}: stage `{}`", self.place(), stage.line, stage.name)
    }

    fn place(&self) -> String {
        format!("preset {}", self.reference())
    }

    fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, text: read_text(path)?, path: Some(std::path::absolute(path)?) })
    }
}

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
    /// Refuses a preset that can change the code graph, for a caller who may change nothing.
    pub fn ensure_read_only(&self) -> Result<()> {
        let Preset { name, stages, .. } = &self.preset;
        ensure!(
            stages.iter().all(|stage| !stage.capabilities.contains(&Capability::GraphWrite)),
            "the preset `{name}` can change the graph, and the caller may only read it; choose another"
        );
        Ok(())
    }
}

impl Engine {
    /// The names of the built-in presets, and then those of the user's own.
    pub fn preset_names(&self) -> Vec<String> {
        let files =
            std::fs::read_dir(self.settings().config_dir.join("presets")).into_iter().flatten().flatten();
        let mut own: Vec<String> = files
            .filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()))
            .collect();
        own.retain(|name| BUILT_IN.iter().all(|(built_in, _)| built_in != name));
        own.sort();
        BUILT_IN.iter().map(|(name, _)| (*name).to_owned()).chain(own).collect()
    }

    /// A bare name is never looked for in the current folder, which may be someone else's repository.
    pub fn find_preset(&self, reference: Option<&str>) -> Result<PresetSource> {
        let reference = reference.unwrap_or(self.settings().default_preset());
        if reference.contains('/') || reference.ends_with(".toml") {
            return PresetSource::read(Path::new(reference));
        }
        self.named_preset(Some(reference))
    }

    /// For a caller who may not name a file: only a name from [`Engine::preset_names`] will do.
    pub fn named_preset(&self, name: Option<&str>) -> Result<PresetSource> {
        let reference = name.unwrap_or(self.settings().default_preset());
        if let Some((name, text)) = BUILT_IN.iter().find(|(name, _)| *name == reference) {
            return Ok(PresetSource { name: (*name).to_owned(), path: None, text: (*text).to_owned() });
        }
        let names = self.preset_names();
        if !names.iter().any(|name| name == reference) {
            let advice = suggest(reference, names.iter().map(String::as_str));
            bail!(Fault::Invalid(format!("there is no preset `{reference}`. {advice}")));
        }
        PresetSource::read(&self.settings().config_dir.join("presets").join(format!("{reference}.toml")))
    }

    /// Refuses a preset that cannot work here, with the line of the stage and the reason.
    pub async fn load_preset(&self, source: &PresetSource) -> Result<ReadyPreset> {
        let mut ready = self.load_components(source).await?;
        for stage in &ready.preset.stages {
            if let Some(model) = &stage.model {
                let endpoint = self.endpoint(model).with_context(|| source.at(stage))?;
                ready.endpoints.insert(stage.name.clone(), endpoint);
            }
        }
        Ok(ready)
    }

    /// All but the models, which a replay does not need.
    pub async fn load_components(&self, source: &PresetSource) -> Result<ReadyPreset> {
        let (engine, source) = (self.clone(), source.clone());
        blocking(move || {
            let (preset, runtime) = (source.parse()?, engine.runtime()?);
            let locate = |stage| engine.graph(Some(&source)).with_context(|| source.at(stage));
            let (graph, folder) = (preset.graph_stage().map(locate).transpose()?, source.folder());
            let mut agents = HashMap::new();
            for stage in &preset.stages {
                let agent = match &stage.component {
                    Component::BuiltIn => runtime.built_in_agent(stage.role),
                    Component::File { path, sha256 } => {
                        PluginFile::read_pinned(&folder.join(path), sha256.as_deref())
                            .and_then(|file| runtime.agent(&file))
                    }
                };
                agents.insert(stage.name.clone(), agent.with_context(|| source.at(stage))?);
            }
            Ok(ReadyPreset {
                preset,
                reference: source.reference(),
                agents,
                endpoints: HashMap::new(),
                graph,
            })
        })
        .await
    }

    pub(crate) fn endpoint(&self, model: &Model) -> Result<Endpoint> {
        let settings = self.settings();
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
