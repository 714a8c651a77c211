//! The presets that the edge was built with, and the agent behind each of their stages.

use inquest_pipeline::Preset;
use inquest_pipeline::edge::{Contents, EdgePreset, PLUGIN_SLOTS};
use inquest_pipeline::preset::{BUILT_IN, Component, Role, Stage};
use inquest_pipeline::spelling::suggest;
use inquest_pipeline::types::{CaseFile, Contribution};
use inquest_spin::{Models, Refusal};
use serde_json::{Value, json};

use crate::wiring::{
    self, analyst, critic, navigator, plugin_a, plugin_b, plugin_c, plugin_d, plugin_e, plugin_f, plugin_g,
    plugin_h, synthesiser,
};

type Agent = fn(&CaseFile) -> Result<Contribution, String>;

const PLUGINS: [Agent; PLUGIN_SLOTS] = [
    plugin_a::run,
    plugin_b::run,
    plugin_c::run,
    plugin_d::run,
    plugin_e::run,
    plugin_f::run,
    plugin_g::run,
    plugin_h::run,
];

pub struct Presets {
    contents: Contents,
    models: Models,
}

/// A preset whose models this edge can call.
pub struct Ready<'a> {
    pub preset: Preset,
    slots: &'a [(String, usize)],
}

pub fn contents() -> Result<Contents, Refusal> {
    serde_json::from_str(&wiring::presets())
        .map_err(|error| Refusal::set_up(format!("its presets are damaged ({error}); build the edge again")))
}

impl Presets {
    pub fn read() -> Result<Self, Refusal> {
        Ok(Self { contents: contents()?, models: Models::read()? })
    }

    pub fn ready(&self, name: Option<&str>) -> Result<Ready<'_>, Refusal> {
        let name = name.unwrap_or(self.default());
        let presets = &self.contents.presets;
        let found = presets.iter().find(|preset| preset.name == name).ok_or_else(|| {
            let advice = suggest(name, presets.iter().map(|preset| preset.name.as_str()));
            Refusal::invalid(format!("this edge was built with no preset `{name}`. {advice}"))
        })?;
        let preset = Preset::parse(name, &found.text).map_err(|error| Refusal::set_up(error.to_string()))?;
        for Stage { name: stage, model, .. } in &preset.stages {
            if let Some(Err(reason)) = model.as_ref().map(|model| self.models.endpoint(model)) {
                return Err(Refusal::invalid(format!("preset {name}, stage `{stage}`: {reason}")));
            }
        }
        Ok(Ready { preset, slots: &found.slots })
    }

    /// The body of `/api/presets`.
    pub fn list(&self) -> Value {
        let describe = |EdgePreset { name, text, .. }: &EdgePreset| {
            let parsed = Preset::parse(name, text).map(|preset| (preset.description, preset.stages));
            let (description, stages) = parsed.unwrap_or_default();
            let stages =
                Vec::from_iter(stages.iter().map(|stage| json!({ "name": stage.name, "role": stage.role })));
            let problem = self.ready(Some(name)).err().map(|refusal| refusal.message);
            json!({ "name": name, "description": description, "stages": stages, "problem": problem })
        };
        json!({ "default": self.default(), "presets": Vec::from_iter(self.contents.presets.iter().map(describe)) })
    }

    fn default(&self) -> &str {
        self.contents.default.as_deref().unwrap_or(Preset::default_name(self.models.provider.is_some()))
    }
}

impl Ready<'_> {
    /// The built-in preset with no model, whichever ones the edge was built with.
    pub fn offline() -> Result<Self, Refusal> {
        let name = Preset::default_name(false);
        let text = BUILT_IN.iter().find(|(own_name, _)| *own_name == name).map_or("", |(_, text)| text);
        let preset = Preset::parse(name, text).map_err(|error| Refusal::set_up(error.to_string()))?;
        Ok(Self { preset, slots: &[] })
    }

    pub fn run(&self, stage: &Stage, case: &CaseFile) -> Result<Contribution, String> {
        let agent: Option<Agent> = match (&stage.component, stage.role) {
            (Component::BuiltIn, Role::Navigator) => Some(navigator::run),
            (Component::BuiltIn, Role::Analyst) => Some(analyst::run),
            (Component::BuiltIn, Role::Critic) => Some(critic::run),
            (Component::BuiltIn, Role::Synthesiser) => Some(synthesiser::run),
            _ => {
                let slot = self.slots.iter().find(|(name, _)| *name == stage.name);
                slot.and_then(|(_, slot)| PLUGINS.get(*slot).copied())
            }
        };
        agent.ok_or("no agent is wired to this stage; build the edge again")?(case)
    }
}
