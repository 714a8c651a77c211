//! Preset files.

use crate::guests::guest;
use crate::model::Model;
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{assert_says, column};

#[test]
fn editing_a_preset_file_changes_the_order_and_the_model() {
    let (user, model) = Model::scripted(|call| call.good_reply());
    let run = |stages: &[(&str, &str)]| {
        let stage = |(component, model): &(&str, &str)| {
            format!("[[stage]]\ncomponent = \"{component}\"\nmodel = \"{model}\"\n")
        };
        let file = user.write(
            "mine.toml",
            format!("[[stage]]\ncomponent = \"navigator\"\n{}", stages.iter().map(stage).collect::<String>()),
        );
        let before = model.calls().len();
        assert_eq!(user.json(&["ask", "--preset", &file, QUESTION])["preset"], "mine");
        model.calls()[before..]
            .iter()
            .map(|call| format!("{} {}", call.stage, call.model))
            .collect::<Vec<_>>()
    };
    let first = run(&[("analyst", "small"), ("critic", "small"), ("synthesiser", "large")]);
    assert_eq!(first, ["analyst little", "critic little", "synthesiser big"]);
    let second = run(&[("analyst", "my-own"), ("synthesiser", "small"), ("critic", "large")]);
    assert_eq!(second, ["analyst my-own", "synthesiser little", "critic big"]);
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_config_file() {
    let (mut user, model) = Model::scripted(|call| call.good_reply());
    user.json(&["ask", "--preset", "fast", QUESTION]);
    user.set("INQUEST_MODEL", "from-variable");
    user.json(&["ask", "--preset", "fast", QUESTION]);
    user.json(&["ask", "--preset", "fast", "--model", "from-flag", QUESTION]);
    assert_eq!(
        model.calls().into_iter().map(|call| call.model).collect::<Vec<_>>(),
        ["little", "from-variable", "from-flag"]
    );
}

#[test]
fn a_preset_in_the_users_folder_has_a_name_and_one_in_the_repository_does_not() {
    let user = shopkeeper();
    let offline = user.text(&["presets", "show", "offline"]);
    let utf16: Vec<u8> = format!("\u{feff}{}", offline.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    user.write("data/presets/mine.toml", utf16);
    user.write("shop/theirs.toml", &offline);
    assert_eq!(
        column(&user.json(&["presets"])["presets"], "name"),
        ["offline", "standard", "classic", "fast", "graph", "mine"]
    );
    assert_eq!(user.json(&["ask", "--preset", "mine", QUESTION])["preset"], "mine");
    assert_says(user.error(&["ask", "--preset", "theirs", QUESTION]), "there is no preset `theirs`");
}

#[test]
fn a_preset_that_cannot_work_is_refused_with_the_line_and_the_reason() {
    let user = shopkeeper();
    user.write("text.wasm", "not WebAssembly");
    let plugin = |path: &str| format!("[[stage]]\ncomponent = \"{path}\"\nrole = \"critic\"\n");
    let cases = [
        ("modle = \"small\"".to_owned(), "line 5: unknown key `modle`. Did you mean `model`?"),
        (
            "model = \"small\"".to_owned(),
            "line 4: stage `analyst`: it needs a model, and no provider is chosen",
        ),
        ("model = \"small\"\nprovider = \"grok\"".to_owned(), "line 4: stage `analyst`: unknown provider"),
        (plugin("absent.wasm"), "line 6: stage `absent`: cannot read"),
        (plugin("text.wasm"), "is not a WebAssembly component"),
        (plugin(guest("splitter").to_str().unwrap()), "does not fit inquest:plugin@1.1.0"),
        (plugin(guest("unruly").to_str().unwrap()) + "sha256 = \"00\"", "not the one that the preset pins"),
    ];
    for (rest, reason) in cases {
        let file = user.write(
            "bad.toml",
            format!("[[stage]]\ncomponent = \"navigator\"\n[[stage]]\ncomponent = \"analyst\"\n{rest}"),
        );
        let message = user.error(&["ask", "--preset", &file, QUESTION]);
        assert_says(&message, "bad.toml, line");
        assert_says(&message, reason);
    }
    assert!(column(&user.json(&["repos"])["repositories"], "name").is_empty());
}
