//! Misbehaving agents on one long-lived server, which must serve the next question as usual.

use serde_json::{Value, json};

use super::{guest, last_stage, preset_text, preset_with};
use crate::model::Model;
use crate::server::host::Host;
use crate::shop::{QUESTION, TAX_LINE, commit, shopkeeper};
use crate::user::{User, assert_says, column};

/// The role, the other keys, the settings that misbehave, those of the twin that does not, and the cause.
const MISDEEDS: [[&str; 5]; 10] = [
    ["critic", "limits.cpu_ms = 200", "act = 'count'", "act = 'count', amount = 1", "CPU limit"],
    ["critic", "limits.cpu_ms = 200", "act = 'log'", "act = 'log', amount = 1", "CPU limit"],
    ["critic", "limits.memory_mb = 16", "act = 'allocate'", "act = 'allocate', amount = 1", "memory limit"],
    ["critic", "", "act = 'recurse'", "act = 'recurse', amount = 9", "call stack exhausted"],
    [
        "critic",
        "capabilities = ['search']\nlimits.calls = 2",
        "act = 'search'",
        "act = 'search', amount = 2",
        "limit on calls",
    ],
    ["critic", "", "act = 'write'", "act = 'write', amount = 1", "limit on output"],
    ["critic", "", "act = 'shout-and-panic', amount = 300", "act = 'log', amount = 300", "the last words"],
    ["critic", "", "returns = 'not-a-number'", "", "its confidence adjustment is NaN"],
    ["verifier", "", "returns = 'stray-verdict'", "returns = 'rejection'", "it refers to claim 999"],
    ["navigator", "", "returns = 'forged'", "returns = 'chosen'", "which the host never gave it"],
];

#[test]
fn after_each_misdeed_its_twin_is_allowed_and_the_next_question_is_served_as_usual() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let ask = |preset: &str| {
        host.post("/api/query", json!({ "repo_name": "shop", "question": QUESTION, "preset": preset })).ok()
    };
    let usual = || {
        let reply = ask("offline");
        ["answer", "cited_files", "confidence", "failures"].map(|field| reply[field].clone())
    };
    let before = usual();
    assert_says(&before[1], TAX_LINE);

    for [role, keys, misdeed, twin, cause] in MISDEEDS {
        let failures = |settings: &str| {
            let keys = format!("role = '{role}'\n{keys}\nsettings = {{ {settings} }}");
            user.write("data/presets/guest.toml", preset_text(guest("unruly"), &keys));
            ask("guest")["failures"].clone()
        };
        assert_says(failures(misdeed), cause);
        assert_eq!(failures(twin), json!([]), "{twin}");
        assert_eq!(usual(), before, "after {misdeed}");
    }
}

#[test]
fn a_quote_that_is_not_in_its_evidence_is_never_verified() {
    let user = shopkeeper();
    let preset = preset_with(&user, guest("unruly"), "role = 'analyst'\nsettings.returns = 'invented-quote'");
    let reply = user.json(&["ask", "--preset", &preset, QUESTION]);
    assert_eq!(column(&reply["claims"], "text"), ["Tax is waived."]);
    assert_eq!(reply["claims"][0]["verified"], false);
    assert!(reply["confidence"].as_f64() < user.json(&["ask", QUESTION])["confidence"].as_f64());
}

/// What a critic with every capability but the graph saw, in this view.
fn seen(user: &User, act: &str, view: &str) -> String {
    let keys = format!(
        "role = 'critic'\nview = '{view}'\ncapabilities = ['model', 'search', 'history']\n\
         settings = {{ act = '{act}', amount = 1 }}"
    );
    user.text(&["ask", "--preset", &preset_with(user, guest("unruly"), &keys), QUESTION]);
    let stage = last_stage(user, "guest");
    assert_eq!(stage["error"], Value::Null);
    stage["output"]["critique"]["summary"].as_str().unwrap().to_owned()
}

#[test]
fn no_capability_gives_a_names_only_stage_the_source_that_it_gives_a_full_one() {
    const LINE: &str = "grand_total_including_every_levy = subtotal + tax";
    let (user, _model) = Model::scripted(|_| inquest_stand_in::Reply::chat(&format!("It says {LINE}")));
    let pricing = std::fs::read_to_string(user.path("shop/shop/pricing.py")).unwrap();
    user.write("shop/shop/pricing.py", pricing.replace("Adds tax", "Adds the tax"));
    commit(&user, &format!("Say why tax is rounded to the nearest cent\n\nSee {LINE}"));
    for act in ["read", "definitions", "references", "history", "model"] {
        assert_says(seen(&user, act, "full"), LINE);
        let names = seen(&user, act, "names");
        assert!(!names.contains("subtotal + tax"), "{act}: {names}");
        assert!(names.contains("shop/pricing.py") || names.contains("[source removed]"), "{act}: {names}");
    }
}
