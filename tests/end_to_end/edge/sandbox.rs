//! On the edge a plugin has what its stage was granted, and nothing of Spin's.

use inquest_stand_in::Reply;
use serde_json::Value;

use super::deployment::Deployment;
use super::spin::Replica;
use crate::shop::{QUESTION, TAX_LINE};
use crate::user::{assert_says, column};

/// The record of the plugin's stage, in a question that was answered.
fn stage(edge: &Replica, preset: &str) -> Value {
    let reply = edge.ask(preset, QUESTION).ok();
    assert_eq!(reply["cited_files"][0]["verified"], true);
    let trace = edge.trace_of(&reply);
    trace["stages"].as_array().unwrap().iter().find(|stage| stage["name"] == "guest").unwrap().clone()
}

fn seen(edge: &Replica, preset: &str) -> String {
    stage(edge, preset)["output"]["critique"]["summary"].as_str().unwrap().to_owned()
}

#[test]
fn grants_views_and_budgets_hold_as_on_the_native_host() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    assert_says(seen(&edge, "granted"), TAX_LINE);
    let names = seen(&edge, "names-only");
    assert!(names.contains("total_with_tax") && !names.contains(TAX_LINE), "{names}");
    for preset in ["ungranted", "flooding", "forging"] {
        let error = stage(&edge, preset)["error"].clone();
        assert!(error.is_string());
        assert_eq!(
            error,
            deployment.user.json(&["ask", "--preset", preset, QUESTION])["failures"][0]["cause"]
        );
    }
}

#[test]
fn wasi_is_empty_and_what_is_printed_goes_to_the_trace() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    assert_eq!(seen(&edge, "variable"), "None");
    assert_eq!(seen(&edge, "folders"), "[]");
    assert_eq!(seen(&edge, "connecting"), "Err(\"access-denied\")");
    assert_eq!(column(&stage(&edge, "printing")["logs"], "level"), ["info", "info", "warn"]);
}

#[test]
fn a_stage_that_waits_on_a_model_is_stopped_when_its_time_is_up() {
    let deployment = Deployment::scripted(|_| Reply::stall());
    assert_says(&stage(&deployment.edge(&[]), "waiting")["error"], "`limits.seconds` = 1");
}

#[test]
fn a_plugin_that_crashes_loops_or_hoards_costs_only_its_stage() {
    let deployment = Deployment::new();
    let edge = deployment.edge(&[]);
    for preset in ["crashing", "looping", "hoarding"] {
        assert_says(&stage(&edge, preset)["error"], "it crashed, or went over its CPU or memory limit");
        let (reply, native) =
            (edge.ask(preset, QUESTION).ok(), deployment.user.json(&["ask", "--preset", preset, QUESTION]));
        assert_eq!(
            (&reply["degraded"], &reply["answer"]),
            (&true.into(), &native["answer"]),
            "with {preset}"
        );
    }
    assert_eq!(stage(&edge, "modest")["error"], Value::Null);
}

#[test]
fn without_chaining_a_plugin_is_still_stopped_and_fails_its_request_and_no_other() {
    let deployment = Deployment::new();
    let edge = deployment.edge_without_chaining();
    for preset in ["crashing", "looping", "hoarding"] {
        assert_eq!(edge.ask(preset, QUESTION).status, 500, "with {preset}");
    }
    assert_says(seen(&edge, "granted"), TAX_LINE);
    assert_eq!(edge.ask("modest", QUESTION).ok()["degraded"], false);
}
