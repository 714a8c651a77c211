//! Writes the `spin.toml` of an edge that is already built.

use inquest_pipeline::edge::BUNDLE_FOLDER;
use xxhash_rust::xxh3::xxh3_64;

pub const COMPONENT: &str = "edge.wasm";
/// The manifest of the repository's root, which declares every variable.
const TEMPLATE: &str = include_str!("../../../spin.toml");
const HEADING: &str = "# `inquest edge build` writes this file again until you edit it. Checksum: ";
const STAGE_URL: &str = "http://stage.spin.internal";
/// Fermyon Cloud's store holds 1,024 keys, and a trace takes up to two.
const TRACES_ON_FERMYON_CLOUD: &str = "480";

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Spin,
    /// It has no chaining, and takes no variable in `allowed_outbound_hosts`.
    FermyonCloud,
}

pub struct Manifest {
    pub target: Target,
    pub has_bundle: bool,
    pub has_plugins: bool,
    /// Each is a scheme, a host and perhaps a port. It becomes the default of its variable.
    pub host_url: Option<String>,
    pub provider_url: Option<String>,
}

impl Manifest {
    pub fn text(&self) -> String {
        let (application, rest) = TEMPLATE.split_once("[variables]\n").unwrap_or_default();
        let mut text = format!("{application}[variables]\n");
        let mut names = Vec::new();
        let mut comment = String::new();
        for line in rest.lines().take_while(|line| !line.is_empty()) {
            let Some((name, _)) = line.split_once(" = ").filter(|_| !line.starts_with('#')) else {
                comment += &format!("{line}\n");
                continue;
            };
            let comment = std::mem::take(&mut comment);
            if self.has_bundle && name.starts_with("host_") {
                continue;
            }
            let line = self
                .default_of(name)
                .map_or(line.to_owned(), |value| format!("{name} = {{ default = {value:?} }}"));
            text += &format!("{comment}{line}\n");
            names.push(name);
        }

        let mut hosts = self.outbound_hosts();
        if self.has_plugins && self.target == Target::Spin {
            let stage = self.component("stage", "{ private = true }", &hosts, &names);
            hosts.push(STAGE_URL);
            text += &self.component("edge", "\"/...\"", &hosts, &names);
            text += &format!("stage_url = \"{STAGE_URL}/\"\n");
            text +=
                "\n# Runs each plugin's stage in a request of its own, so that a trap costs only that stage.";
            text += &format!("{stage}runs_stages = \"true\"\n");
        } else {
            text += &self.component("edge", "\"/...\"", &hosts, &names);
        }
        format!("{HEADING}{}\n{text}", checksum(&text))
    }

    /// Whether a manifest is just as some build wrote it.
    pub fn is_unedited(text: &str) -> bool {
        let parts = text.strip_prefix(HEADING).and_then(|rest| rest.split_once('\n'));
        parts.is_some_and(|(written, rest)| written == checksum(rest))
    }

    /// Whether the manifest of the repository's root, or of an earlier release, would not do.
    pub fn is_unusual(&self) -> bool {
        self.has_bundle
            || self.has_plugins
            || self.target != Target::Spin
            || self.host_url.is_some()
            || self.provider_url.is_some()
    }

    fn default_of(&self, variable: &str) -> Option<&str> {
        match variable {
            "host_url" => self.host_url.as_deref(),
            "provider_url" => self.provider_url.as_deref(),
            "most_traces" if self.target == Target::FermyonCloud => Some(TRACES_ON_FERMYON_CLOUD),
            _ => None,
        }
    }

    fn outbound_hosts(&self) -> Vec<&str> {
        let (host, provider) = match self.target {
            Target::Spin => (Some("{{ host_url }}"), Some("{{ provider_url }}")),
            Target::FermyonCloud => (self.host_url.as_deref(), self.provider_url.as_deref()),
        };
        host.filter(|_| !self.has_bundle).into_iter().chain(provider).collect()
    }

    /// It ends with the table of the component's variables.
    fn component(&self, name: &str, route: &str, hosts: &[&str], variables: &[&str]) -> String {
        let mut text = format!("\n[[trigger.http]]\nroute = {route}\ncomponent = \"{name}\"\n");
        text += &format!("\n[component.{name}]\nsource = \"{COMPONENT}\"\n");
        if self.has_bundle {
            text += &format!(
                "files = [{{ source = \"{BUNDLE_FOLDER}\", destination = \"/{BUNDLE_FOLDER}\" }}]\n"
            );
        }
        text += &format!("allowed_outbound_hosts = {hosts:?}\nkey_value_stores = [\"default\"]\n");
        text += &format!("\n[component.{name}.variables]\n");
        for variable in variables {
            text += &format!("{variable} = \"{{{{ {variable} }}}}\"\n");
        }
        text
    }
}

fn checksum(text: &str) -> String {
    format!("{:016x}", xxh3_64(text.as_bytes()))
}
