//! Reads a `spin.toml`, and fills in its templates.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Manifest {
    variables: BTreeMap<String, Variable>,
    trigger: BTreeMap<String, [Trigger; 1]>,
    component: BTreeMap<String, Component>,
}

#[derive(Deserialize)]
struct Variable {
    default: Option<String>,
}

#[derive(Deserialize)]
struct Trigger {
    route: String,
    component: String,
}

#[derive(Deserialize)]
struct Component {
    source: String,
    allowed_outbound_hosts: Vec<String>,
    key_value_stores: Vec<String>,
    variables: BTreeMap<String, String>,
}

/// What the component is given.
pub struct Settings {
    pub variables: BTreeMap<String, String>,
    pub allowed_hosts: Vec<String>,
    pub stores: Vec<String>,
}

impl Manifest {
    pub fn read(path: &Path) -> Self {
        toml::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
    }

    pub fn source(&self) -> &str {
        &self.component().source
    }

    /// Of two values for one variable, the later wins.
    pub fn settings(&self, given: &[(&str, &str)]) -> Settings {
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
        let component = self.component();
        Settings {
            variables: component.variables.iter().map(|(name, text)| (name.clone(), fill(text))).collect(),
            allowed_hosts: component.allowed_outbound_hosts.iter().map(fill).collect(),
            stores: component.key_value_stores.clone(),
        }
    }

    fn component(&self) -> &Component {
        let [trigger] = &self.trigger["http"];
        assert_eq!(trigger.route, "/...");
        &self.component[&trigger.component]
    }
}
