//! The WIT must also serve where there is no native host, as on Spin: agents are composed statically
//! around a driver and a broker. This holds it to that with the very components that the binary embeds.

use serde_json::{Value, json};
use wac_graph::types::Package;
use wac_graph::{CompositionGraph, EncodeOptions};
use wasmtime::component::{Component, Linker};
use wasmtime::{Engine, Store};

use crate::user::{column, guest};

const PRESET: &str = r#"
stage = [
    { component = "navigator" },
    { component = "analyst", model = "small" },
    { component = "critic", model = "small", capabilities = ["model", "search"] },
    { component = "unruly.wasm", role = "verifier", settings = { returns = "rejection" } },
    { component = "synthesiser", model = "large" },
]
loop = { after = "critic", stages = ["navigator", "analyst"] }
"#;

fn compose() -> Vec<u8> {
    let mut graph = CompositionGraph::new();
    let mut instantiate = |name: &str, bytes: Vec<u8>| {
        let package = Package::from_bytes(&format!("test:{name}"), None, bytes, graph.types_mut()).unwrap();
        let imports: Vec<String> = graph.types()[package.ty()].imports.keys().cloned().collect();
        let package = graph.register_package(package).unwrap();
        (graph.instantiate(package), imports)
    };
    let built = |name| std::fs::read(guest(name)).unwrap();
    let [navigator, analyst, critic, synthesiser] =
        inquest_guests::AGENTS.each_ref().map(|agent| agent.bytes.to_vec());
    let ((broker, _), (driver, _)) =
        (instantiate("broker", built("broker")), instantiate("driver", built("driver")));
    let slots = [
        ("one", navigator),
        ("two", analyst),
        ("three", critic),
        ("four", built("unruly")),
        ("five", synthesiser),
    ];
    let slots = slots.map(|(slot, bytes)| (slot, instantiate(slot, bytes)));

    let mut wire = |from, export: &str, to, import: &str| {
        let export = graph.alias_instance_export(from, export).unwrap();
        graph.set_instantiation_argument(to, import, export).unwrap();
    };
    wire(broker, "test:composition/control", driver, "test:composition/control");
    for (slot, (agent, imports)) in slots {
        for capability in
            imports.iter().filter(|name| name.starts_with("inquest:") && !name.contains("/types@"))
        {
            wire(broker, capability, agent, capability);
        }
        wire(agent, "inquest:plugin/agent@1.0.0", driver, slot);
    }
    let ask = graph.alias_instance_export(driver, "ask").unwrap();
    graph.export(ask, "ask").unwrap();
    graph.encode(EncodeOptions::default()).unwrap()
}

#[test]
fn a_five_stage_looping_preset_runs_as_one_static_composition() {
    let engine = Engine::default();
    let component = Component::from_binary(&engine, &compose()).unwrap();
    let (mut linker, mut store) = (Linker::new(&engine), Store::new(&engine, ()));
    linker.define_unknown_imports_as_traps(&component).unwrap();
    let instance = linker.instantiate(&mut store, &component).unwrap();
    let ask = instance.get_typed_func::<(&str, &str), (String,)>(&mut store, "ask").unwrap();
    let trace: Value =
        serde_json::from_str(&ask.call(&mut store, (PRESET, "how is tax rounded?")).unwrap().0).unwrap();

    assert_eq!(trace["reply"]["failures"], json!([]));
    let order = ["navigator", "analyst", "critic", "navigator", "analyst", "unruly", "synthesiser"];
    assert_eq!(column(&trace["stages"], "name"), order);
    let cited = &trace["reply"]["cited_files"];
    assert_eq!(
        (column(cited, "file_path"), column(cited, "lines")),
        (vec!["money.py", "pricing.py"], vec!["11-11", "10-10"])
    );
    assert_eq!(trace["reply"]["answer"], "It rounds to cents [1] when it totals [2].");
    assert_eq!(trace["reply"]["claims"][1]["problem"], "a verifier rejected it: off topic");
}
