//! What presets are accepted, and what the others are told.

use super::*;

const START: &str = "[[stage]]\ncomponent = \"navigator\"\n[[stage]]\ncomponent = \"analyst\"\n";

#[test]
fn every_built_in_preset_loads_and_only_offline_and_graph_have_no_model() {
    for (name, text) in BUILT_IN {
        assert_eq!(Preset::parse(name, text).unwrap().uses_model(), !matches!(name, "offline" | "graph"));
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let preset = Preset::parse("p", &format!("\u{feff}{}", START.replace('\n', "\r\n"))).unwrap();
    assert_eq!(preset.stages.iter().map(|stage| stage.line).collect::<Vec<_>>(), [2, 4]);
}

#[test]
fn a_plugin_is_granted_nothing_and_a_critic_sees_only_names_unless_the_preset_says_so() {
    let text = format!("{START}[[stage]]\ncomponent = \"plugins/strict.wasm\"\nrole = \"critic\"");
    let stage = Preset::parse("p", &text).unwrap().stages.remove(2);
    assert_eq!((stage.name.as_str(), stage.view, stage.capabilities), ("strict", View::Names, vec![]));
}

#[test]
fn a_preset_that_cannot_work_is_refused_with_the_line_and_the_reason() {
    let critic = "[[stage]]\ncomponent = \"critic\"\n";
    let cases = [
        ("modle = \"small\"".to_owned(), 5, "unknown key `modle`. Did you mean `model`?"),
        ("view = \"name\"".to_owned(), 5, "Did you mean `names`?"),
        ("view = \"names\"".to_owned(), 5, "needs `view = \"full\"`"),
        ("model = \"small\"\ncapabilities = []".to_owned(), 6, "add \"model\""),
        ("capabilities = [\"files\"]".to_owned(), 5, "`model`, `search`, `map`, `history`"),
        ("provider = \"groq\"".to_owned(), 5, "needs a `model`"),
        ("limits = { cpu_ms = 0 }".to_owned(), 5, "limit of 0"),
        ("settings = { results = 3 }".to_owned(), 5, "the analyst has no setting `results`"),
        ("model = small".to_owned(), 5, "quoted"),
        ("[[stage]]\ncomponent = \"synthesizer\"".to_owned(), 6, "Did you mean `synthesiser`?"),
        ("[[stage]]\ncomponent = \"analyst\"".to_owned(), 6, "two stages are called `analyst`"),
        ("[[stage]]\ncomponent = \"x.wasm\"".to_owned(), 6, "needs a `role`"),
        ("[loop]\nafter = \"analyst\"\nstages = [\"navigator\"]".to_owned(), 6, "must come after one"),
        (format!("{critic}[loop]\nafter = \"critic\"\nstages = [\"analyst\"]"), 9, "start with a navigator"),
        (
            format!("{critic}[loop]\nafter = \"critic\"\nstages = [\"navigator\"]\ntimes = 9"),
            10,
            "from 1 to 3",
        ),
    ];
    for (rest, line, reason) in cases {
        let refusal = Preset::parse("p", &format!("{START}{rest}")).unwrap_err();
        assert!(refusal.line == line && refusal.reason.contains(reason), "{rest}\n=> {refusal}");
    }
}

#[test]
fn a_stage_needs_the_one_that_feeds_it() {
    let refusal = Preset::parse("p", "\n[[stage]]\ncomponent = \"analyst\"").unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "line 3: stage `analyst` would have no evidence to work on; put the navigator before it"
    );
    assert!(Preset::parse("p", "").unwrap_err().reason.contains("needs a [[stage]]"));
}
