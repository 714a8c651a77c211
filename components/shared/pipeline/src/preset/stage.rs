//! One stage of a preset: its component, and what it may see, call and use.

use serde::{Deserialize, Serialize};

use crate::capability::Capability;
use crate::named_enum::named_enum;
use crate::types::Setting;

#[derive(Clone, Debug)]
pub struct Stage {
    pub name: String,
    pub role: Role,
    pub component: Component,
    /// Present exactly when the stage has the `model` capability.
    pub model: Option<Model>,
    pub view: View,
    pub capabilities: Vec<Capability>,
    pub limits: Limits,
    pub settings: Vec<Setting>,
    /// Where the preset names its component.
    pub line: usize,
}

impl Stage {
    /// The built-in agent of this stage's role with no model, to stand in when the stage fails.
    /// It is granted nothing that the stage was not. `None` if it would only fail the same way.
    pub(crate) fn stand_in(&self) -> Option<Self> {
        let is_already_that = self.component == Component::BuiltIn && self.model.is_none();
        let cannot_search = self.role == Role::Navigator && !self.capabilities.contains(&Capability::Search);
        (!is_already_that && !cannot_search && self.role != Role::Verifier).then(|| Self {
            component: Component::BuiltIn,
            model: None,
            view: self.role.default_view(),
            capabilities: self.capabilities.iter().copied().filter(|c| *c != Capability::Model).collect(),
            limits: Limits::default(),
            settings: Vec::new(),
            ..self.clone()
        })
    }

    /// Its component as the preset names it.
    pub fn component_name(&self) -> String {
        match &self.component {
            Component::BuiltIn => self.role.to_string(),
            Component::File { path, .. } => path.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Component {
    /// The built-in agent of the stage's role.
    BuiltIn,
    /// A path, relative to the preset's file, and the digest that it must have.
    File { path: String, sha256: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Model {
    /// `small`, `large`, or the provider's own name for a model.
    pub name: String,
    /// `None` for the provider that the user chose.
    pub provider: Option<String>,
    /// Whether the stage has the setting `thorough`, and so is given all the context that the model has.
    #[serde(default)]
    pub uses_whole_context: bool,
}

named_enum! {
    /// What a stage contributes.
    Role {
        Navigator = "navigator", Analyst = "analyst", Critic = "critic",
        Verifier = "verifier", Synthesiser = "synthesiser"
    }
}

named_enum! {
    /// What a stage sees of the evidence: everything, or no source text.
    View { Full = "full", Names = "names" }
}

impl Role {
    /// The roles that have a built-in agent.
    pub const BUILT_IN: [Self; 4] = [Self::Navigator, Self::Analyst, Self::Critic, Self::Synthesiser];

    pub(super) fn default_view(self) -> View {
        if self == Self::Critic { View::Names } else { View::Full }
    }
}

/// What one run of a stage may use. The names are the keys of `[stage.limits]`.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Time spent computing, which leaves out time spent waiting on a capability.
    pub cpu_ms: u32,
    pub memory_mb: u32,
    /// Calls of all capabilities together.
    pub calls: u32,
    /// Model tokens, in and out.
    pub tokens: u32,
    /// The size of its contribution.
    pub output_kb: u32,
    /// Time from start to end, waiting included.
    pub seconds: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { cpu_ms: 5_000, memory_mb: 256, calls: 64, tokens: 60_000, output_kb: 256, seconds: 900 }
    }
}
