//! What models really write: read where the meaning is plain, otherwise repaired once.

use inquest_models::Error;
use serde_json::{Value, json};

use crate::script::*;

const GOOD: &str = r#"{"score":0.5,"summary":"ok","claims":[{"text":"a","kind":"missing_file"}]}"#;

fn schema() -> Value {
    let claim = json!({"type": "object", "properties": {
        "text": {"type": "string"},
        "kind": {"type": "string", "enum": ["missing_file", "other"]},
    }});
    json!({"type": "object", "properties": {
        "score": {"type": "number", "maximum": 1},
        "summary": {"type": "string", "maxLength": 5},
        "claims": {"type": "array", "items": claim, "maxItems": 1},
    }})
}

fn run(steps: impl IntoIterator<Item = Step>) -> Run {
    play(&compatible(""), Some(schema()), steps)
}

fn cut(content: &str) -> Step {
    choice(json!({"content": content}), "length")
}

#[track_caller]
fn assert_read(step: Step) {
    assert_eq!(run([step]).completion.result.unwrap(), GOOD);
}

/// The second request must tell the model what was wrong.
#[track_caller]
fn assert_repaired(step: Step, problem: &str) {
    let run = run([step, says(GOOD)]);
    assert_eq!(run.completion.result.unwrap(), GOOD);
    assert!(!run.sent[0].body.contains(problem));
    assert!(run.sent[1].body.contains(problem), "{}", run.sent[1].body);
    assert!(run.completion.attempts[0].note.contains(problem));
}

#[test]
fn fenced_json_is_read() {
    assert_read(says(&format!("```json\n{GOOD}\n```")));
    assert_read(says(&format!("```\n{GOOD}")));
}

#[test]
fn prose_around_json_is_ignored() {
    assert_read(says(&format!(
        "Voilà: `fn f() {{ g({{}}) }}` and {{\"k\": v}} 5\" {{ wide.\n{GOOD}\nHope it helps }}"
    )));
}

#[test]
fn a_draft_inside_a_thought_is_ignored() {
    let draft = r#"{"score": 0.1, "summary": "no"}"#;
    assert_read(says(&format!("<think>maybe {draft}</think>\n{GOOD}")));
    assert_read(says(&format!("maybe {draft}</think>{GOOD}")));
    assert_read(says(&format!("maybe {{\"score\": ...</think>{GOOD}")));
}

#[test]
fn a_think_tag_split_across_content_parts_is_joined() {
    let parts =
        ["<thi", r#"nk>{"score": 9}</th"#, "ink>", GOOD].map(|text| json!({"type": "text", "text": text}));
    assert_read(choice(json!({"content": parts}), "stop"));
}

#[test]
fn an_unclosed_thought_is_read_only_if_it_ends_with_the_answer() {
    assert_read(says(&format!("<think>So:\n```json\n{GOOD}\n```")));
    assert_repaired(says(&format!("<think>Perhaps {GOOD}, but no")), "no answer");
    let cut_short = run([cut(&format!("<think>Perhaps {GOOD}")), says(GOOD)]).completion;
    assert!(cut_short.attempts[0].note.contains("its reasoning used up the output cap"));
}

#[test]
fn a_reasoning_field_is_used_only_when_there_is_no_content() {
    assert_read(choice(json!({"content": GOOD, "reasoning": r#"{"score": 0}"#}), "stop"));
    assert_read(choice(json!({"content": null, "reasoning_content": format!("Thus {GOOD}")}), "stop"));
}

#[test]
fn tags_fences_and_braces_inside_a_string_survive() {
    let reply = json!({"score": 1, "summary": "<think>\"}\\ ```</think> {\"", "claims": []});
    assert_eq!(run([says(&reply.to_string())]).json(), reply);
}

#[test]
fn values_take_the_types_and_spellings_of_the_schema() {
    assert_read(says(
        r#"{"Score":" 0.5","summary":["ok"],"claims":{"text":"a","kind":"Missing File"},"x":1}"#,
    ));
    let schema = json!({"type": "object", "properties": {
        "a": {"type": "integer"}, "b": {"type": "integer"}, "c": {"type": "number"},
        "d": {"type": "boolean"}, "e": {"type": "string"}, "f": {"type": ["string", "null"]},
    }});
    let run = play(&compatible(""), Some(schema), [says(r#"{"a":"2","b":3.0,"c":"+0.1","d":"True","e":7}"#)]);
    assert_eq!(run.json(), json!({"a": 2, "b": 3, "c": 0.1, "d": true, "e": "7", "f": null}));
}

#[test]
fn missing_lists_and_strings_are_empty_and_bounds_are_not_enforced() {
    let run = run([says(r#"{"score": 85, "summary": null}"#)]);
    assert_eq!(run.json(), json!({"score": 85, "summary": "", "claims": []}));
}

#[test]
fn trailing_commas_and_raw_line_breaks_are_read() {
    let run = run([says("{\"score\": 1, \"summary\": \"a,]\n\tb\", \"claims\": [],\n}")]);
    assert_eq!(run.json()["summary"], "a,]\n\tb");
}

#[test]
fn nothing_is_guessed() {
    assert_repaired(says(r#"{"summary": "ok"}"#), "`score` is missing");
    for score in ["high", "85%", "NaN", "inf"] {
        assert_repaired(says(&json!({"score": score}).to_string()), "`score` must be a number");
    }
    assert_repaired(says(&GOOD.replace("missing_file", "missing")), "`claims[0].kind` must be");
    assert_repaired(says(&format!("[{GOOD}, {}]", GOOD.replace("0.5", "0.9"))), "several different");
    assert_repaired(says(r#"Like {"score": 0}, so: {"score": 0.5 "summary": "ok"}"#), "not valid JSON");
}

#[test]
fn an_object_that_shares_no_property_is_a_bad_reply() {
    let run = run([says("{}"), says(&schema().to_string())]);
    assert!(matches!(run.completion.result, Err(Error::BadReply(_))));
    assert!(run.error().contains("none of the fields score, summary, claims"));
}

#[test]
fn prose_alone_gets_exactly_one_repair() {
    assert_repaired(says("It rounds first."), "no JSON object");
    assert!(matches!(run([says("No."), says("")]).completion.result, Err(Error::BadReply(_))));
}

#[test]
fn cut_off_json_is_repaired_whatever_the_finish_reason() {
    assert_repaired(cut(&GOOD[..40]), "cut off");
    assert_repaired(says(&GOOD[..40]), "cut off");
}

#[test]
fn a_second_cut_keeps_only_complete_items() {
    let text = r#"{"score":0.5,"summary":"ok","claims":[{"text":"a","kind":"missing_file"},{"kind":"other","text":"not"#;
    let run = run([cut(text), cut(text)]);
    assert_eq!(run.completion.result.unwrap(), GOOD);
    assert!(run.completion.attempts[1].note.contains("kept its complete leading items"));
}

#[test]
fn a_number_that_a_cut_off_reply_never_finished_is_left_out() {
    let text = r#"{"claims":[{"text":"a","kind":"other"}],"score":0.8"#;
    assert_eq!(
        run([cut(text), cut(text)]).json(),
        json!({"summary": "", "claims": [{"text": "a", "kind": "other"}]})
    );
}

#[test]
fn a_cut_at_any_point_invents_nothing() {
    let claims = json!([{"text": "naïve, \"x\"]", "kind": "other"}, {"text": "b}", "kind": "other"}]);
    let whole = json!({"score": 0.25, "claims": claims, "summary": "né"}).to_string();
    let mut counts = Vec::new();
    for (end, _) in whole.char_indices() {
        let run = run([cut(&whole[..end]), cut(&whole[..end])]);
        if run.completion.result.is_ok() {
            let kept = run.json();
            assert_eq!(kept["score"], 0.25);
            assert!(kept["summary"] == "" || kept["summary"] == "né");
            assert!(claims.as_array().unwrap().starts_with(kept["claims"].as_array().unwrap()));
            counts.push(kept["claims"].as_array().unwrap().len());
        }
    }
    counts.dedup();
    assert_eq!(counts, [1, 2]);
}

#[test]
fn endless_nesting_is_a_bad_reply() {
    let deep = format!("{}1{}", r#"{"claims":"#.repeat(20_000), "}".repeat(20_000));
    let run = run([says(&deep), says(&deep[..100_000])]);
    assert!(matches!(run.completion.result, Err(Error::BadReply(_))));
    assert!(run.completion.attempts.iter().all(|attempt| attempt.raw_reply.len() < 33_000));
}

#[test]
fn without_a_schema_the_text_is_returned_less_its_thoughts() {
    let run = play(&compatible(""), None, [says("<think>hm"), says("<think>hm</think>\nIt strips <think>.")]);
    assert_eq!(run.completion.result.unwrap(), "It strips <think>.");
    assert!(!run.sent[1].body.contains("JSON") && !run.sent[1].body.contains("response_format"));
}

#[test]
fn tokens_are_summed_over_attempts_and_estimated_where_absent() {
    let counted = json!({
        "choices": [{"message": {"content": "?"}}], "usage": {"prompt_tokens": 1000, "completion_tokens": 300},
    });
    let completion = run([response(503, &[], ""), response(200, &[], counted), says(GOOD)]).completion;
    assert_eq!(completion.output_tokens, 300 + inquest_models::estimate_tokens(GOOD));
    assert!((1_050..1_250).contains(&completion.input_tokens), "{}", completion.input_tokens);
}
