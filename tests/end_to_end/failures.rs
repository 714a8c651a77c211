//! What the user gets when a provider or a model fails.

use std::process::{Command, Stdio};

use inquest_stand_in::Reply;
use serde_json::json;

use crate::model::Model;
use crate::shop::{QUESTION, TAX_LINE, shopkeeper};
use crate::user::{assert_says, column};

fn refusal() -> Reply {
    Reply::json(403, json!({ "error": { "message": "not today" } }))
}

#[test]
fn an_unreachable_provider_leaves_the_offline_answer_marked_as_degraded() {
    let mut user = shopkeeper();
    let offline = user.json(&["ask", QUESTION]);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    user.set("INQUEST_PROVIDER", "openai-compatible");
    user.set("INQUEST_BASE_URL", &format!("http://{closed}/v1"));
    let reply = user.json(&["ask", QUESTION]);
    assert_eq!((&reply["degraded"], &reply["cited_files"]), (&true.into(), &offline["cited_files"]));
    assert!(reply["confidence"].as_f64() < offline["confidence"].as_f64());
    assert_says(&reply["failures"][0]["cause"], &closed.to_string());
    assert_says(
        user.text(&["ask", QUESTION]),
        "Degraded Stages `navigator`, `analyst`, `critic`, `synthesiser` failed",
    );
    assert_says(user.error(&["doctor"]), "1 fault to mend");
}

#[test]
fn any_one_stage_may_fail_and_the_answer_still_has_verified_citations() {
    for stage in ["navigator", "analyst", "critic", "synthesiser"] {
        let (user, _model) = Model::except(stage, |_| refusal());
        let reply = user.json(&["ask", QUESTION]);
        assert_eq!(column(&reply["failures"], "stage"), [stage]);
        assert_says(&reply["failures"][0]["cause"], "not today");
        assert_eq!(
            (&reply["claims"][0]["verified"], &reply["degraded"]),
            (&true.into(), &true.into()),
            "{reply}"
        );
    }
}

#[test]
fn an_analyst_that_never_sends_json_hints_a_tenth_in_classic() {
    let (user, model) = Model::scripted(|call| match call.stage {
        "analyst" => Reply::chat("I would say that it is about tax."),
        _ => call.reply_with(json!({ "confidence_adjustment": 0.05 })),
    });
    let reply = user.json(&["ask", "--preset", "classic", QUESTION]);
    assert_eq!((&reply["confidence"], &reply["degraded"]), (&0.15.into(), &true.into()));
    assert_eq!(
        (&user.last_trace()["analyst_output"]["confidence_hint"], model.prompts_of("analyst").len()),
        (&0.1.into(), 2)
    );
}

#[test]
fn json_in_thinking_prose_and_a_fence_is_read_without_a_retry() {
    let (user, model) = Model::scripted(|call| {
        Reply::chat(&format!(
            "<think>{{hm}}</think>Here it is:\n```json\n{}\n```",
            call.json_with(json!({ "confidence_hint": "0.6" }))
        ))
    });
    assert_eq!(user.json(&["ask", "--preset", "classic", QUESTION])["confidence"], 0.6);
    assert_eq!(model.calls().len(), 3);
}

#[test]
fn a_request_that_is_too_large_is_shrunk_and_not_repeated() {
    const CONTEXT: usize = 1_500;
    let (user, model) = Model::scripted(|call| match call.prompt.len() / 3 {
        tokens if tokens > CONTEXT => {
            let error = json!({ "type": "exceed_context_size_error", "message": "too long", "n_prompt_tokens": tokens, "n_ctx": CONTEXT });
            Reply::json(400, json!({ "error": error }))
        }
        _ => call.good_reply(),
    });
    for number in 0..6 {
        let steps = "    amount = carry_the_remainder_forward(amount, ledger, currency)\n".repeat(30);
        user.write(&format!("shop/shop/tax{number}.py"), format!("def rounded_tax_{number}(cent):\n{steps}"));
    }
    let reply = user.json(&["ask", "--preset", "fast", QUESTION]);
    let prompts = model.prompts_of("analyst");
    assert!(
        prompts.len() > 1 && prompts.is_sorted_by(|a, b| a.len() > b.len()) && reply["degraded"] == false,
        "{reply}"
    );
    assert_says(prompts.last().unwrap(), TAX_LINE);
}

#[test]
fn a_key_that_the_server_echoes_is_in_no_output_or_trace() {
    const KEY: &str = "hush-4f9a1c7e2b8d6053";
    let (mut user, _model) =
        Model::scripted(|_| Reply::json(401, json!({ "error": { "message": format!("{KEY} is wrong") } })));
    user.set("INQUEST_API_KEY", KEY);
    for arguments in [&["ask", QUESTION][..], &["trace", "last", "--json"], &["doctor"]] {
        let output = user.command(arguments).output().unwrap();
        let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(all.contains("is wrong") && !all.contains(KEY), "{all}");
    }
}

#[test]
fn evidence_is_shown_while_the_model_is_awaited_and_ctrl_c_cancels_the_request() {
    let (user, model) = Model::scripted(|_| Reply::stall());
    let child = user
        .command(&["ask", "--preset", "fast", QUESTION])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    model.0.wait_for_requests(1);
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    model.0.wait_until_abandoned();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(130), 0));
    assert_says(String::from_utf8(output.stderr).unwrap(), "shop/pricing.py:4-8 total_with_tax");
    assert_eq!(user.json(&["trace"])["traces"], json!([]));
}
