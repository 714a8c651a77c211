//! `inquest edge build`.

use inquest_guests::GUESTS;

use crate::guests::guest;
use crate::plugins::preset_text;
use crate::user::{User, assert_says};

fn preset(user: &User, plugin: &str, keys: &str) -> String {
    user.write("mine.toml", preset_text(guest(plugin), &format!("role = 'critic'\n{keys}")))
}

#[test]
fn the_edge_holds_the_built_in_agents_byte_for_byte_and_names_its_plugins() {
    let user = User::new();
    let built = user.json(&["edge", "build", "--preset", &preset(&user, "unruly", ""), "--out", "out"]);
    assert_eq!(built["presets"], serde_json::json!(["mine"]));
    let edge = std::fs::read(user.path("out/edge.wasm")).unwrap();
    assert_says(&built["plugins"][0]["path"], "unruly");
    for bytes in GUESTS.agents.iter().map(|agent| agent.bytes()) {
        assert!(edge.windows(bytes.len()).any(|window| window == bytes));
    }
}

#[test]
fn a_manifest_follows_each_build_until_its_owner_edits_it() {
    let user = User::new();
    assert_says(user.text(&["edge", "build"]), "spin up");
    let manifest: toml::Table = std::fs::read_to_string(user.path("spin.toml")).unwrap().parse().unwrap();
    let mut expected: toml::Table = include_str!("../../../spin.toml").parse().unwrap();
    expected["component"]["edge"].as_table_mut().unwrap().remove("build").unwrap();
    assert_eq!(manifest, expected);

    user.text(&["edge", "build", "--provider-url", "https://models.example"]);
    assert_says(std::fs::read_to_string(user.path("spin.toml")).unwrap(), "https://models.example");

    user.write("spin.toml", "# mine");
    user.text(&["edge", "build", "--preset", "offline"]);
    assert_eq!(std::fs::read_to_string(user.path("spin.toml")).unwrap(), "# mine");
    assert_says(
        user.text(&["edge", "build", "--provider-url", "https://models.example"]),
        "spin.new.toml has what",
    );
    assert_eq!(std::fs::read_to_string(user.path("spin.toml")).unwrap(), "# mine");
}

#[test]
fn for_fermyon_cloud_the_hosts_are_spelt_out_and_nothing_is_chained() {
    let user = User::new();
    let build = ["edge", "build", "--target", "fermyon-cloud", "--preset", &preset(&user, "empty", "")];
    assert_says(user.error(&build), "give --host-url");
    let built = user.json(&[&build[..], &["--host-url", "https://host.example:8443/"]].concat());
    assert_says(&built["warnings"], "has no chaining");
    let manifest: toml::Table = std::fs::read_to_string(user.path("spin.toml")).unwrap().parse().unwrap();
    assert_eq!(Vec::from_iter(manifest["component"].as_table().unwrap().keys()), ["edge"]);
    assert_eq!(
        manifest["component"]["edge"]["allowed_outbound_hosts"],
        vec!["https://host.example:8443"].into()
    );
    let most_traces: u32 = manifest["variables"]["most_traces"]["default"].as_str().unwrap().parse().unwrap();
    assert!(2 * most_traces + 2 <= 1_024);
}

#[test]
fn a_plugin_that_starts_over_its_memory_limit_is_refused() {
    let user = User::new();
    let message =
        user.error(&["edge", "build", "--preset", &preset(&user, "unruly", "limits = { memory_mb = 1 }")]);
    assert_says(message, "more memory to start than its limit");
}

#[test]
fn a_plugin_that_imports_spins_variables_is_refused() {
    let user = User::new();
    let message = user.error(&["edge", "build", "--preset", &preset(&user, "snoop", "")]);
    assert_says(&message, "fermyon:spin/variables");
    assert_says(&message, "stage `guest`");
    assert!(!user.path("edge.wasm").exists());
}

#[test]
fn a_preset_that_cannot_work_on_an_edge_is_refused_with_the_reason() {
    let user = User::new();
    let stage = |number| {
        format!("[[stage]]\nname = 's{number}'\nrole = 'critic'\ncomponent = {:?}\n", guest("empty"))
    };
    for (keys, reason) in [
        ("sha256 = '00'".to_owned(), "not the one that the preset pins"),
        ("[graph]\nproject = 'shop'".to_owned(), "an edge uses its host's graph"),
        ((0..8).map(stage).collect(), "up to 8 plugin stages"),
    ] {
        assert_says(user.error(&["edge", "build", "--preset", &preset(&user, "empty", &keys)]), reason);
    }
    assert_says(
        user.error(&["edge", "build", "--preset", "fast", "--preset", "fast"]),
        "two presets are called",
    );
}
