//! Wires the edge, its broker and its agents into one component.
//!
//! An import that is left unwired passes through to Spin, keys and network included. So every import of
//! an agent goes to the broker or to the seal, or the agent is refused.

use anyhow::{Context, Result, bail};
use inquest_pipeline::edge::PLUGIN_SLOTS;
use inquest_runtime::Guests;
use wac_graph::types::{ItemKind, Package, are_semver_compatible};
use wac_graph::{CompositionGraph, EncodeOptions, NodeId};

use crate::meter::metered;
use crate::presets::Plugin;

const AGENT: &str = "inquest:plugin/agent@1.1.0";
const TYPES: &str = "inquest:plugin/types@1.1.0";
const CONTROL: &str = "inquest:edge/control";
const SOURCE: &str = "inquest:edge/source";
const AMBIENT: &str = "inquest:edge/ambient";

/// One instance in the composition.
struct Part {
    node: NodeId,
    imports: Vec<(String, ItemKind)>,
    exports: Vec<String>,
}

impl Part {
    fn export_like(&self, name: &str) -> Option<&str> {
        self.exports.iter().map(String::as_str).find(|export| are_semver_compatible(export, name))
    }
}

#[derive(Default)]
struct Composition(CompositionGraph);

pub(crate) fn wire(
    guests: &Guests,
    presets: Vec<u8>,
    plugins: &[Plugin],
    has_bundle: bool,
) -> Result<Vec<u8>> {
    let mut composition = Composition::default();
    let edge = composition.add("edge", &guests.edge.bytes())?;
    let broker = composition.add("broker", &guests.broker.bytes())?;
    let seal = composition.add("seal", &guests.seal.bytes())?;
    let presets = composition.add("presets", &presets)?;
    let source = if has_bundle { &guests.library } else { &guests.relay };
    let source = composition.add("source", &source.bytes())?;
    composition.connect(&source, SOURCE, &edge, SOURCE)?;
    composition.connect(&source, SOURCE, &broker, SOURCE)?;
    composition.connect(&broker, CONTROL, &edge, CONTROL)?;
    composition.connect(&broker, AMBIENT, &seal, AMBIENT)?;
    composition.connect(&presets, "presets", &edge, "presets")?;

    let mut spare = None;
    for guest in &guests.agents {
        let agent = composition.add_agent(guest.name, &guest.bytes(), &broker, &seal)?;
        composition.connect(&agent, AGENT, &edge, guest.name)?;
        spare = Some(agent);
    }
    let spare = spare.context("no agent is built in")?;
    for (slot, letter) in (0..PLUGIN_SLOTS).zip('a'..) {
        let name = format!("plugin-{letter}");
        match plugins.get(slot) {
            Some(plugin) => metered(plugin.file.bytes(), plugin.allowance)
                .and_then(|bytes| composition.add_agent(&name, &bytes, &broker, &seal))
                .and_then(|agent| composition.connect(&agent, AGENT, &edge, &name))
                .with_context(|| format!("{} cannot be part of an edge", plugin.path))?,
            // No preset names this slot, so nothing calls what fills it.
            None => composition.connect(&spare, AGENT, &edge, &name)?,
        }
    }

    for name in &edge.exports {
        let export = composition.0.alias_instance_export(edge.node, name)?;
        composition.0.export(export, name)?;
    }
    composition.0.encode(EncodeOptions::default()).context("the agents do not fit together")
}

impl Composition {
    fn add(&mut self, name: &str, bytes: &[u8]) -> Result<Part> {
        let package = Package::from_bytes(&format!("part:{name}"), None, bytes, self.0.types_mut())?;
        let world = &self.0.types()[package.ty()];
        let imports = world.imports.iter().map(|(name, kind)| (name.clone(), *kind)).collect();
        let exports = world.exports.keys().cloned().collect();
        let package = self.0.register_package(package)?;
        Ok(Part { node: self.0.instantiate(package), imports, exports })
    }

    fn add_agent(&mut self, name: &str, bytes: &[u8], broker: &Part, seal: &Part) -> Result<Part> {
        let agent = self.add(name, bytes)?;
        for (import, kind) in &agent.imports {
            if import.starts_with("wasi:") {
                self.connect(seal, import, &agent, import)?;
            } else if !import.starts_with("inquest:plugin/") {
                bail!("it imports {import}, which would reach Spin itself; build it without that");
            } else if !(are_semver_compatible(import, TYPES) && self.is_only_types(*kind)) {
                self.connect(broker, import, &agent, import)?;
            }
        }
        Ok(agent)
    }

    /// Such an import holds nothing that can be called, and Spin has to supply nothing for it.
    fn is_only_types(&self, import: ItemKind) -> bool {
        let ItemKind::Instance(interface) = import else { return false };
        self.0.types()[interface].exports.values().all(|item| matches!(item, ItemKind::Type(_)))
    }

    fn connect(&mut self, from: &Part, export: &str, to: &Part, import: &str) -> Result<()> {
        let export = from.export_like(export).with_context(|| {
            format!("it needs {export}, which an edge does not provide; build it without that")
        })?;
        let export = self.0.alias_instance_export(from.node, export)?;
        Ok(self.0.set_instantiation_argument(to.node, import, export)?)
    }
}

#[cfg(test)]
mod tests {
    use inquest_guests::GUESTS;
    use wasm_encoder::{ComponentBuilder, ComponentTypeRef, ComponentValType, InstanceType};

    use super::*;

    /// Wires a component that imports one function in an instance of this name.
    fn wire_importer_of(name: &str) -> Result<Part> {
        let mut component = ComponentBuilder::default();
        let mut instance = InstanceType::new();
        instance.ty().function().params::<_, ComponentValType>([]).result(None);
        instance.export("get", ComponentTypeRef::Func(0));
        let instance = component.type_instance(None, &instance);
        component.import(name, ComponentTypeRef::Instance(instance));
        let mut composition = Composition::default();
        let broker = composition.add("broker", &GUESTS.broker.bytes())?;
        let seal = composition.add("seal", &GUESTS.seal.bytes())?;
        composition.add_agent("plugin", &component.finish(), &broker, &seal)
    }

    #[test]
    fn no_import_of_an_agent_is_left_for_spin_or_wired_to_the_brokers_controls() {
        for (name, reason) in [
            ("fermyon:spin/variables@2.0.0", "would reach Spin itself"),
            (CONTROL, "would reach Spin itself"),
            (SOURCE, "would reach Spin itself"),
            ("wasi:http/outgoing-handler@0.2.0", "an edge does not provide"),
            ("wasi:config/store@0.2.0-draft", "an edge does not provide"),
            ("inquest:plugin/secrets@1.1.0", "an edge does not provide"),
        ] {
            let refusal = wire_importer_of(name).err().unwrap().to_string();
            assert!(refusal.contains(name) && refusal.contains(reason), "{refusal}");
        }
        assert!(wire_importer_of(TYPES).is_err());
    }
}
