//! `inquest edge build`.

use inquest_guests::GUESTS;

use crate::guests::guest;
use crate::plugins::preset_text;
use crate::user::{User, assert_says};

fn preset(user: &User, plugin: &str, keys: &str) -> String {
    user.write("mine.toml", preset_text(guest(plugin), &format!("role = 'critic'\n{keys}")))
}

#[test]
fn the_edge_holds_the_built_in_agents_and_the_plugins_byte_for_byte() {
    let user = User::new();
    let built = user.json(&["edge", "build", "--preset", &preset(&user, "unruly", ""), "--out", "out"]);
    assert_eq!(built["presets"], serde_json::json!(["mine"]));
    let edge = std::fs::read(user.path("out/edge.wasm")).unwrap();
    let plugin = std::fs::read(guest("unruly")).unwrap();
    for bytes in GUESTS.agents.iter().map(|agent| agent.bytes()).chain([plugin]) {
        assert!(edge.windows(bytes.len()).any(|window| window == bytes));
    }
}

#[test]
fn a_manifest_is_written_once_and_then_left_to_its_owner() {
    let user = User::new();
    assert_says(user.text(&["edge", "build"]), "spin up");
    let manifest: toml::Table = std::fs::read_to_string(user.path("spin.toml")).unwrap().parse().unwrap();
    let mut expected: toml::Table = include_str!("../../../spin.toml").parse().unwrap();
    expected["component"]["edge"].as_table_mut().unwrap().remove("build").unwrap();
    assert_eq!(manifest, expected);

    user.write("spin.toml", "# mine");
    user.text(&["edge", "build", "--preset", "offline"]);
    assert_eq!(std::fs::read_to_string(user.path("spin.toml")).unwrap(), "# mine");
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
