//! The `graph` preset, and the capability that it rests on.

use serde_json::{Value, json};

use super::stand_in::Replay;
use crate::guests::guest;
use crate::shop::{QUESTION, TAX_LINE, commit, shopkeeper};
use crate::user::{User, assert_says, verified_citations};

pub const IMPACT: &str = "what breaks if I change round_half_up?";

pub fn trace(key: &str, nodes: &[(&str, u32)]) -> Value {
    let group = |(name, hops): &(&str, u32)| {
        let (prefix, name) = name.rsplit_once('.').unwrap();
        json!({ "qn_prefix": prefix, "rows": [[name, hops]] })
    };
    let groups: Vec<Value> = nodes.iter().map(group).collect();
    json!({ format!("{key}_total"): nodes.len(), key: { "cols": ["name", "hop"], "groups": groups } })
}

fn shop_with_graph() -> (User, Replay) {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    replay.holds(&[("p", &user.cwd), ("other", &user.path("other"))]);
    replay.finds_file("shop/money.py", "metadata_match");
    (user, replay)
}

/// The reply, and the heading and place of each claim after those on the definition.
pub fn ask(user: &User, question: &str) -> (Value, Vec<String>) {
    let reply = user.json(&["ask", "--preset", "graph", question]);
    assert_eq!(verified_citations(&reply, &user.cwd), reply["cited_files"].as_array().unwrap().len());
    assert_eq!(reply["failures"], json!([]));
    let claims = reply["claims"].as_array().unwrap().iter().filter(|claim| claim["source"].is_object());
    let place = |claim: &Value| {
        let (heading, path) =
            (claim["heading"].as_str().unwrap(), claim["source"]["file_path"].as_str().unwrap());
        format!("{heading} {path}:{}", claim["source"]["start_line"])
    };
    let places = claims.filter(|claim| claim["heading"] != "Defined").map(place).collect();
    (reply, places)
}

#[test]
fn a_change_is_followed_through_aliases_modules_and_other_callers() {
    let (user, replay) = shop_with_graph();
    user.write(
        "shop/shop/tips.py",
        "from shop.money import round_half_up as r\n\n\ndef tip_for(bill):\n    return r(bill)\n",
    );
    user.write("shop/shop/__init__.py", "from shop.orders import place_order\n\nplace_order(SAMPLE)\n");
    let methods = "    def open(self):\n        return round_half_up(1)\n\n    def close(self):\n        return round_half_up(2)\n";
    user.write("shop/shop/till.py", format!("class Till:\n{methods}"));
    commit(&user, "Add more callers");
    let nodes = [
        ("p.shop.till.Till.open", 1),
        ("p.shop.till.Till.close", 1),
        ("p.shop.pricing.total_with_tax", 1),
        ("p.shop.tips.tip_for", 1),
        ("p.shop.orders.place_order", 2),
        ("p.tests.test_pricing.test_adds_a_fifth", 2),
        ("p.shop.__init__", 3),
        ("p.shop.__init__.py.__file__", 3),
    ];
    replay.answers("trace_path", trace("callers", &nodes));
    let (reply, places) = ask(&user, IMPACT);
    for expected in [
        "Called by shop/pricing.py:6",
        "Called by shop/tips.py:4",
        "Called by shop/till.py:3",
        "Called by shop/till.py:6",
        "Affects shop/orders.py:5",
        "Affects shop/__init__.py:3",
        "Tested by tests/test_pricing.py:5",
    ] {
        assert_eq!(places.iter().filter(|place| *place == expected).count(), 1, "{expected}: {places:?}");
    }
    assert_eq!((&reply["known_gaps"], &reply["absent_words"]), (&json!([]), &json!([])));
    assert_eq!(replay.called(), ["list_projects", "trace_path", "check_index_coverage"]);
}

#[test]
fn every_caller_is_listed_and_one_that_is_newer_than_the_graph_too() {
    let (user, replay) = shop_with_graph();
    let body = |n| format!("def fee_{n}(amount):\n    return round_half_up(amount * {n})\n\n\n");
    user.write("shop/shop/fees.py", (0..40).map(body).collect::<String>());
    let names: Vec<String> = (0..40).map(|n| format!("p.shop.fees.fee_{n}")).collect();
    let mut nodes: Vec<(&str, u32)> = names.iter().map(|name| (name.as_str(), 1)).collect();
    nodes.push(("p.shop.deleted.old_caller", 1));
    replay.answers("trace_path", trace("callers", &nodes));
    replay.finds_file("shop/pricing.py", "metadata_changed");
    let (reply, places) = ask(&user, IMPACT);
    assert_eq!(places.iter().filter(|place| place.starts_with("Called by shop/fees.py")).count(), 40);
    assert!(places.contains(&"Called by shop/pricing.py:6".to_owned()));
    assert_says(&reply["known_gaps"], "callers that the index lacks: shop.deleted.old_caller");
    assert_says(&reply["known_gaps"], "stale or incomplete for shop/pricing.py");
}

#[test]
fn of_two_namesakes_the_one_that_was_asked_about_is_traced() {
    let (user, replay) = shop_with_graph();
    user.write(
        "shop/legacy/old.py",
        "def round_half_up(x):\n    return x\n\n\ndef old_total(x):\n    return round_half_up(x)\n",
    );
    replay.answers("trace_path", trace("callers", &[("p.legacy.old.old_total", 1)]));
    let asked = json!({
        "project": "p", "function_name": "p.shop.money.round_half_up", "direction": "inbound", "depth": 1,
        "include_tests": true,
    });
    replay.answers_only("trace_path", asked, trace("callers", &[("p.shop.pricing.total_with_tax", 1)]));
    assert_eq!(ask(&user, "who calls money.round_half_up?").1, ["Called by shop/pricing.py:6"]);
}

#[test]
fn callees_are_evidence_and_builtins_are_not() {
    let (user, replay) = shop_with_graph();
    replay.answers("trace_path", trace("callees", &[("p.shop.money.round_half_up", 1), ("builtins.len", 1)]));
    let (reply, places) = ask(&user, "what does total_with_tax call?");
    assert!(places.contains(&"Calls shop/money.py:1".to_owned()), "{places:?}");
    assert_eq!(reply["known_gaps"], json!([]));
}

#[test]
fn with_no_graph_or_a_failing_one_callers_are_found_by_name_and_the_answer_says_so() {
    let (user, replay) = shop_with_graph();
    for advice in ["no recording matches", "inquest graph index_repository"] {
        let (reply, places) = ask(&user, IMPACT);
        assert!(places.contains(&"Called by shop/pricing.py:6".to_owned()));
        assert_says(&reply["known_gaps"], "The code graph was not used");
        assert_says(&reply["known_gaps"], advice);
        replay.holds(&[]);
    }
}

#[test]
fn a_navigator_that_may_write_refreshes_the_graph_first() {
    let (user, replay) = shop_with_graph();
    let preset =
        user.text(&["presets", "show", "graph"]).replace("\"graph\"]", "\"graph\", \"graph_write\"]");
    user.json(&["ask", "--preset", &user.write("p.toml", preset), IMPACT]);
    assert_eq!(
        replay.calls()[0],
        ("index_repository".to_owned(), json!({ "repo_path": user.cwd, "format": "json" }))
    );
}

/// What the unruly agent saw, or why it was stopped.
fn plugin(user: &User, act: &str, capabilities: &[&str], view: &str) -> String {
    let stage = format!("component = {:?}\nrole = 'critic'\nview = '{view}'", guest("unruly"));
    let preset = format!(
        "[[stage]]\ncomponent = 'navigator'\n[[stage]]\ncomponent = 'analyst'\n\
         [[stage]]\n{stage}\ncapabilities = {capabilities:?}\nsettings.act = '{act}'"
    );
    user.json(&["ask", "--preset", &user.write("p.toml", preset), QUESTION]);
    let stage = &user.last_trace()["stages"][2];
    stage["error"].as_str().or(stage["output"]["critique"]["summary"].as_str()).unwrap().to_owned()
}

#[test]
fn reading_and_changing_the_graph_each_need_their_own_grant() {
    let (user, replay) = shop_with_graph();
    replay.answers("manage_adr", json!({ "status": "done" }));
    let (read, write) = ("codebase_manage_adr", r#"codebase_manage_adr {"mode":"update","content":"x"}"#);
    for act in ["callers", "tools", read] {
        assert_says(plugin(&user, act, &["search"], "full"), "it called `graph`, which it was not granted");
    }
    assert_says(
        plugin(&user, write, &["graph"], "full"),
        "it called `graph_write`, which it was not granted",
    );
    assert_eq!(replay.calls(), []);
    assert_says(plugin(&user, read, &["graph"], "full"), "done");
    assert_says(plugin(&user, write, &["graph", "graph_write"], "full"), "done");
    for (grants, is_offered) in [(&["graph"][..], false), (&["graph", "graph_write"], true)] {
        let offer = plugin(&user, "tools", grants, "full");
        assert!(offer.starts_with(inquest_graph::PROMPT_CARD));
        assert_eq!(offer.contains("name: \"codebase_delete_project\""), is_offered);
    }
}

#[test]
fn a_stage_sees_no_other_project_and_a_names_only_one_no_source() {
    let (user, replay) = shop_with_graph();
    replay.answers("trace_path", trace("callers", &[("p.shop.orders.place_order", 1)]));
    replay.answers("search_code", json!({ "source": TAX_LINE }));
    let elsewhere = r#"codebase_search_code {"pattern":"x","project":"other"}"#;
    assert_says(plugin(&user, elsewhere, &["graph"], "full"), "there is no repository `other`");
    for (act, source) in
        [("callers", "charge(cart.owner"), (r#"codebase_search_code {"pattern":"x"}"#, TAX_LINE)]
    {
        assert_says(plugin(&user, act, &["graph"], "full"), source);
        let hidden = plugin(&user, act, &["graph"], "names");
        assert!(
            !hidden.contains(source) && (hidden.contains("place_order") || hidden.contains("may only ask"))
        );
    }
}
