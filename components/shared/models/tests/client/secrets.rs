//! Keys reach the provider and nothing else.

use inquest_models::{Endpoint, Provider, TransportError};
use serde_json::json;

use crate::script::*;

const KEY: &str = "sk-Zq7/w9+Secret";

fn everything_shown(endpoint: &Endpoint, run: &Run) -> String {
    format!("{endpoint:?} {:?} {:?}", run.completion, run.sent)
}

#[test]
fn an_echoed_key_is_hidden_wherever_and_however_it_is_spelt() {
    let scripts = [
        vec![response(401, &[], json!({"error": {"message": format!("bad key {KEY}")}}))],
        vec![response(401, &[], r#"{"error": "bad key sk-Zq7\/w9\u002bSecret"}"#)],
        vec![response(400, &[], "<title>sk-Zq7%2Fw9%2BSecret</title>")],
        vec![response(302, &[("location", &format!("http://login.invalid/{KEY}"))], "")],
        vec![response(400, &[], format!("{}{KEY}", "é".repeat(196)))],
        vec![response(400, &[], format!("{}{KEY}", "x".repeat(32 * 1024 - 8)))],
        vec![Err(TransportError::Permanent(format!("header {KEY}")))],
        vec![choice(json!({"refusal": KEY}), "stop")],
        vec![says(&format!("Your key is {KEY}"))],
    ];
    let endpoint = compatible(KEY);
    for script in scripts {
        let run = play(&endpoint, None, script);
        assert!(run.sent[0].headers.contains(&("authorization", format!("Bearer {KEY}"))));
        let shown = everything_shown(&endpoint, &run);
        assert!(!shown.contains("Zq7") && shown.contains("[hidden"), "{shown}");
    }
}

#[test]
fn credentials_in_a_url_are_sent_and_never_shown() {
    let settings = settings("https://ann:p%40ss-Zq7@models.invalid/v1?code=Zq7-query", "");
    let endpoint = Endpoint::new(Provider::OpenAiCompatible, &settings, "tiny").unwrap();
    let run = play(&endpoint, None, [response(404, &[], "p@ss-Zq7 YW5uOnBAc3MtWnE3 /v1?code=Zq7-query")]);
    assert_eq!(run.sent[0].url, "https://models.invalid/v1/chat/completions?code=Zq7-query");
    assert!(run.sent[0].headers.contains(&("authorization", "Basic YW5uOnBAc3MtWnE3".to_owned())));
    let shown = format!("{settings:?} {}", everything_shown(&endpoint, &run));
    assert!(!shown.contains("Zq7") && !shown.contains("YW5u"), "{shown}");
}

#[test]
fn a_setup_error_repeats_no_secret() {
    for settings in
        [settings("ann:Zq7@host", ""), settings("http://a:Zq7@host", KEY), settings("http://h", "Zq7\nx")]
    {
        let error = Endpoint::new(Provider::Ollama, &settings, "small").unwrap_err();
        assert!(!format!("{settings:?} {error:?}").contains("Zq7"));
    }
}

#[test]
fn a_placeholder_key_does_not_garble_text() {
    assert_eq!(
        play(&compatible("anything"), None, [says("anything")]).completion.result.unwrap(),
        "anything"
    );
    let error = play(&compatible("x"), None, [response(401, &[], "expired: x")]).error();
    assert!(error.contains("expired: [hidden]"), "{error}");
}

#[test]
fn a_server_cannot_put_control_characters_in_a_message() {
    let error = play(&compatible(""), None, [response(400, &[], "a\u{1b}[2J\r\nb")]).error();
    assert!(error.contains("a [2J b"), "{error:?}");
}
