//! Presets and config files that use every key of a release still load.

use crate::graph::stand_in;
use crate::guests::guest;
use crate::server::host::Host;
use crate::shop::shopkeeper;
use crate::user::column;

#[test]
fn a_preset_with_every_key_of_release_aee3d3a_loads() {
    let mut user = shopkeeper();
    stand_in::install(&mut user, "exit 1");
    let plugin = user.write("plugin.wasm", std::fs::read(guest("empty")).unwrap());
    let digest = user.json(&["plugin", "check", &plugin])["sha256"].as_str().unwrap().to_owned();
    let text = include_str!("../../formats/preset-aee3d3a.toml").replace("DIGEST", &digest);
    let checked = user.json(&["presets", "check", &user.write("every-key.toml", text)]);
    assert_eq!(
        column(&checked["stages"], "role"),
        ["navigator", "analyst", "critic", "verifier", "synthesiser"]
    );

    let listed = user.json(&["presets"]);
    for name in ["offline", "standard", "classic", "fast", "graph"] {
        assert!(column(&listed["presets"], "name").contains(&name), "{name}");
    }
}

#[test]
fn a_config_file_with_every_key_of_release_aee3d3a_starts_a_server() {
    let user = shopkeeper();
    user.write("data/chunker.wasm", std::fs::read(guest("old-chunker")).unwrap());
    user.write("data/config.toml", include_str!("../../formats/config-aee3d3a.toml"));
    let mut host = Host::start(&user, &[]);
    host.token = Some("only-asks".to_owned());
    assert_eq!(host.get("/api/access").ok()["access"], "ask");
    assert_eq!(host.get("/api/presets").ok()["default"], "standard");
}
