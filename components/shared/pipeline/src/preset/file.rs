//! Reads a preset's TOML and checks each stage by itself.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::order::{self, LoopTable};
use super::refusal::Source;
use super::{Component, Formula, GraphTable, Limits, Model, Preset, Refusal, Role, Stage, View};
use crate::capability::Capability;
use crate::spelling::{explain_toml, line_of, suggest};
use crate::types::{Setting, SettingValue};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PresetFile {
    #[serde(default)]
    description: String,
    #[serde(default)]
    confidence: Formula,
    #[serde(default)]
    stage: Vec<StageTable>,
    #[serde(rename = "loop")]
    repeat: Option<LoopTable>,
    #[serde(default)]
    graph: GraphTable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StageTable {
    component: Spanned<String>,
    name: Option<String>,
    role: Option<Spanned<Role>>,
    sha256: Option<Spanned<String>>,
    model: Option<Spanned<String>>,
    provider: Option<Spanned<String>>,
    view: Option<Spanned<View>>,
    capabilities: Option<Spanned<Vec<Capability>>>,
    limits: Option<Spanned<Limits>>,
    #[serde(default)]
    settings: BTreeMap<String, Spanned<toml::Value>>,
}

impl Preset {
    pub fn parse(name: &str, text: &str) -> Result<Preset, Refusal> {
        let text = text.trim_start_matches('\u{feff}');
        let file: PresetFile = toml::from_str(text).map_err(|error| {
            let (line, reason) = explain_toml(text, &error);
            Refusal { line, reason }
        })?;
        let source = Source(text);
        let stages = file.stage.iter().map(|table| table.check(source)).collect::<Result<Vec<_>, _>>()?;
        order::check(&stages)?;
        let repeat = file.repeat.map(|table| order::check_loop(&table, &stages, source)).transpose()?;
        Ok(Preset {
            name: name.to_owned(),
            description: file.description,
            formula: file.confidence,
            stages,
            repeat,
            graph: file.graph,
        })
    }
}

impl StageTable {
    fn check(&self, source: Source<'_>) -> Result<Stage, Refusal> {
        let (component, role, default_name) = self.component(source)?;
        let built_in = (component == Component::BuiltIn).then_some(role);
        let capabilities = self.capabilities(built_in, source)?;
        if let Some(view) = self.view.as_ref().filter(|view| *view.get_ref() == View::Names)
            && built_in == Some(Role::Analyst)
        {
            return source.refuse(view, "the analyst quotes the source, so it needs `view = \"full\"`");
        }
        Ok(Stage {
            name: self.name.clone().unwrap_or(default_name),
            role,
            component,
            model: self.model(&capabilities, source)?,
            view: self.view.as_ref().map_or(role.default_view(), |view| *view.get_ref()),
            capabilities,
            limits: self.limits(source)?,
            settings: self.settings(built_in, source)?,
            line: line_of(source.0, &self.component.span()),
        })
    }

    /// The component, its role, and the stage's name if the preset gives none.
    fn component(&self, source: Source<'_>) -> Result<(Component, Role, String), Refusal> {
        let text = self.component.get_ref();
        if let Some(stem) = text.strip_suffix(".wasm") {
            let Some(role) = &self.role else {
                let reason = "a plugin needs a `role`: navigator, analyst, critic, verifier or synthesiser";
                return source.refuse(&self.component, reason);
            };
            let sha256 = self.sha256.as_ref().map(|digest| digest.get_ref().to_lowercase());
            let name = stem.rsplit('/').next().unwrap_or(stem).to_owned();
            return Ok((Component::File { path: text.clone(), sha256 }, *role.get_ref(), name));
        }
        let Some(role) = Role::BUILT_IN.into_iter().find(|role| role.to_string() == *text) else {
            let names = Role::BUILT_IN.map(|role| role.to_string());
            let hint = suggest(text, names.iter().map(String::as_str));
            return source
                .refuse(&self.component, format!("`{text}` is no built-in agent or .wasm file. {hint}"));
        };
        if let Some(other) = self.role.as_ref().filter(|other| *other.get_ref() != role) {
            return source
                .refuse(other, format!("the built-in {role} cannot take another role; remove `role`"));
        }
        if let Some(digest) = &self.sha256 {
            return source
                .refuse(digest, "`sha256` pins a .wasm file, and this stage is built in; remove it");
        }
        Ok((Component::BuiltIn, role, text.clone()))
    }

    fn capabilities(&self, built_in: Option<Role>, source: Source<'_>) -> Result<Vec<Capability>, Refusal> {
        let navigates = built_in == Some(Role::Navigator);
        let Some(listed) = &self.capabilities else {
            let mut implied = Vec::from_iter(self.model.is_some().then_some(Capability::Model));
            implied.extend([Capability::Search, Capability::History].into_iter().filter(|_| navigates));
            return Ok(implied);
        };
        if navigates && !listed.get_ref().contains(&Capability::Search) {
            return source
                .refuse(listed, "the navigator finds nothing without \"search\"; add it to `capabilities`");
        }
        if self.model.is_some() && !listed.get_ref().contains(&Capability::Model) {
            return source.refuse(listed, "this stage names a model, so add \"model\" to `capabilities`");
        }
        if listed.get_ref().contains(&Capability::GraphWrite)
            && !listed.get_ref().contains(&Capability::Graph)
        {
            return source.refuse(listed, "\"graph_write\" adds to \"graph\", so add that to `capabilities`");
        }
        Ok(listed.get_ref().clone())
    }

    fn model(&self, capabilities: &[Capability], source: Source<'_>) -> Result<Option<Model>, Refusal> {
        if !capabilities.contains(&Capability::Model) {
            return match &self.provider {
                Some(provider) => source.refuse(provider, "a `provider` needs a `model`, such as \"small\""),
                None => Ok(None),
            };
        }
        let name = match &self.model {
            Some(name) if name.get_ref().trim().is_empty() => {
                return source.refuse(name, "`model` is empty; use \"small\", \"large\" or a model's name");
            }
            Some(name) => name.get_ref().clone(),
            None => "small".to_owned(),
        };
        let provider = self.provider.as_ref().map(|name| name.get_ref().clone());
        let uses_whole_context =
            self.settings.get("thorough").is_some_and(|it| it.get_ref().as_bool() == Some(true));
        Ok(Some(Model { name, provider, uses_whole_context }))
    }

    fn limits(&self, source: Source<'_>) -> Result<Limits, Refusal> {
        let Some(table) = &self.limits else { return Ok(Limits::default()) };
        let limits = *table.get_ref();
        let Limits { cpu_ms, memory_mb, calls, tokens, output_kb, seconds } = limits;
        if [cpu_ms, memory_mb, calls, tokens, output_kb, seconds].contains(&0) {
            return source
                .refuse(table, "no stage can run with a limit of 0; raise it, or remove it for the default");
        }
        Ok(limits)
    }

    fn settings(&self, built_in: Option<Role>, source: Source<'_>) -> Result<Vec<Setting>, Refusal> {
        let check = |(name, value): (&String, &Spanned<toml::Value>)| {
            let Ok(typed) = value.get_ref().clone().try_into::<SettingValue>() else {
                return source
                    .refuse(value, format!("`{name}` must be text, a number, a boolean or a list of texts"));
            };
            match built_in.and_then(|role| built_in_setting_fault(role, name, &typed)) {
                Some(reason) => source.refuse(value, reason),
                None => Ok(Setting { name: name.clone(), value: typed }),
            }
        };
        self.settings.iter().map(check).collect()
    }
}

/// A built-in agent would silently ignore a setting that it does not know, so it is refused here.
fn built_in_setting_fault(role: Role, name: &str, value: &SettingValue) -> Option<String> {
    let known: &[&str] = if role == Role::Navigator {
        &["instructions", "thorough", "results", "commits", "turns"]
    } else {
        &["instructions", "thorough"]
    };
    match (name, value) {
        _ if !known.contains(&name) => {
            Some(format!("the {role} has no setting `{name}`. {}", suggest(name, known.iter().copied())))
        }
        ("instructions", SettingValue::Text(_))
        | ("thorough", SettingValue::Flag(_))
        | ("results" | "commits" | "turns", SettingValue::Integer(1..=50)) => None,
        ("instructions", _) => Some("`instructions` must be text".to_owned()),
        ("thorough", _) => Some("`thorough` must be true or false".to_owned()),
        _ => Some(format!("`{name}` must be a whole number from 1 to 50")),
    }
}
