//! Reads a `spin.toml`, and fills in its templates.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Manifest {
    variables: BTreeMap<String, Variable>,
    trigger: BTreeMap<String, Vec<Trigger>>,
    component: BTreeMap<String, Component>,
}

#[derive(Deserialize)]
struct Variable {
    default: Option<String>,
}

#[derive(Deserialize)]
struct Trigger {
    route: toml::Value,
    component: String,
}

#[derive(Deserialize)]
struct Component {
    source: String,
    #[serde(default)]
    files: Vec<Mount>,
    allowed_outbound_hosts: Vec<String>,
    key_value_stores: Vec<String>,
    variables: BTreeMap<String, String>,
}

#[derive(Clone, Deserialize)]
pub struct Mount {
    /// From the folder of the manifest.
    pub source: String,
    pub destination: String,
}

/// What a component is given.
pub struct Settings {
    pub variables: BTreeMap<String, String>,
    pub allowed_hosts: Vec<String>,
    pub stores: Vec<String>,
    pub files: Vec<Mount>,
}

impl Manifest {
    pub fn read(path: &Path) -> Self {
        toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
    }

    pub fn source(&self) -> &str {
        let source = &self.component[self.public_component()].source;
        assert!(self.component.values().all(|component| component.source == *source));
        source
    }

    /// For each component. Of two values for one variable, the later wins.
    pub fn settings(&self, given: &[(&str, &str)]) -> BTreeMap<String, Settings> {
        let given = BTreeMap::from_iter(given.iter().copied());
        assert!(given.keys().all(|name| self.variables.contains_key(*name)), "not all declared: {given:?}");
        let fill = |template: &String| {
            let filled = self.variables.iter().fold(template.clone(), |text, (name, variable)| {
                let value = given.get(name.as_str()).copied().or(variable.default.as_deref());
                text.replace(&format!("{{{{ {name} }}}}"), value.expect("a required variable is not set"))
            });
            assert!(!filled.contains("{{"), "{template} names no variable");
            filled
        };
        let settings = |component: &Component| Settings {
            variables: component.variables.iter().map(|(name, text)| (name.clone(), fill(text))).collect(),
            allowed_hosts: component.allowed_outbound_hosts.iter().map(fill).collect(),
            stores: component.key_value_stores.clone(),
            files: component.files.clone(),
        };
        self.component.iter().map(|(name, component)| (name.clone(), settings(component))).collect()
    }

    /// The one that gets every request from outside. Any other is private.
    pub fn public_component(&self) -> &str {
        let is_private = |trigger: &&Trigger| trigger.route.get("private") == Some(&true.into());
        let public = Vec::from_iter(self.trigger["http"].iter().filter(|trigger| !is_private(trigger)));
        assert_eq!(Vec::from_iter(public.iter().map(|trigger| trigger.route.as_str())), [Some("/...")]);
        &public[0].component
    }
}
