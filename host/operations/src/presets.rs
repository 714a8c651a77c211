//! Lists and checks presets, and decides which one a caller means.

use anyhow::Result;
use inquest_engine::{Origin, PresetSource};
use inquest_pipeline::Preset;

use crate::context::{Context, Operation, Permission};

/// The preset that a request names, or else the default. Only a command may name a file.
pub fn choose_preset(context: &Context, reference: Option<&str>) -> Result<PresetSource> {
    let engine = &context.engine;
    match (reference, &context.preset) {
        (Some(reference), _) if context.caller.origin == Origin::Terminal => engine.presets.find(reference),
        (Some(name), _) => engine.presets.named(name),
        (None, Some(default)) => Ok(default.as_ref().clone()),
        (None, None) => engine.presets.named(engine.settings.default_preset()),
    }
}

pub struct ListPresets {
    /// Also loads each one's components and models, to see whether it can be used here.
    pub tries_each: bool,
}

pub struct PresetList {
    pub default: &'static str,
    pub presets: Vec<ListedPreset>,
}

pub struct ListedPreset {
    pub name: String,
    /// `None` if its file cannot be read as a preset.
    pub preset: Option<Preset>,
    /// Why it cannot be used.
    pub problem: Option<String>,
}

impl Operation for ListPresets {
    type Output = PresetList;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<PresetList> {
        let library = &context.engine.presets;
        let mut presets = Vec::new();
        for name in library.names() {
            let parsed = library.named(&name).and_then(|source| Ok((source.parse()?, source)));
            let (preset, problem) = match parsed {
                Ok((preset, source)) if self.tries_each => (Some(preset), library.load(&source).await.err()),
                Ok((preset, _)) => (Some(preset), None),
                Err(error) => (None, Some(error)),
            };
            presets.push(ListedPreset { name, preset, problem: problem.map(|error| format!("{error:#}")) });
        }
        Ok(PresetList { default: context.engine.settings.default_preset(), presets })
    }
}

/// Loads a preset and its components. It needs no provider.
pub struct CheckPreset {
    pub preset: String,
}

impl Operation for CheckPreset {
    type Output = Preset;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Preset> {
        let source = choose_preset(context, Some(&self.preset))?;
        Ok(context.engine.presets.load_without_models(&source).await?.preset)
    }
}
