//! From a user's settings to an endpoint, or to an error that names the setting.

use std::time::Duration;

use inquest_models::*;
use serde_json::json;

use crate::script::*;

#[test]
fn providers_have_one_name_in_flags_and_files() {
    for provider in Provider::ALL {
        assert_eq!(provider.to_string().parse(), Ok(provider));
        assert_eq!(json!(provider), json!(provider.to_string()));
    }
    let error = "grok".parse::<Provider>().unwrap_err().to_string();
    assert!(
        error.contains("\"grok\"") && error.contains("groq, openai, anthropic, ollama, openai-compatible")
    );
}

#[test]
fn a_base_url_may_be_written_in_any_usual_way() {
    let cases: [(_, &[&str], _); 6] = [
        (Provider::Groq, &["", "/", "/v1", "/openai", "/openai/v1/"], "/openai/v1"),
        (Provider::Anthropic, &["", "/v1/", "/v1/messages"], "/v1"),
        (Provider::Ollama, &["", "/v1", "/api/", "/api/chat"], "/api"),
        (Provider::OpenAi, &["", "/v1/", "/v1/chat/completions"], "/v1"),
        (Provider::OpenAiCompatible, &["/v1beta/openai/"], "/v1beta/openai"),
        (Provider::Anthropic, &["/gateway"], "/gateway/v1"),
    ];
    for (provider, paths, root) in cases {
        for path in paths {
            let endpoint =
                Endpoint::new(provider, &settings(&format!(" http://[::1]:9{path}"), "k"), "m").unwrap();
            assert_eq!(endpoint.base_url(), format!("http://[::1]:9{root}"), "{provider} {path}");
        }
    }
}

#[test]
fn each_fault_names_its_setting() {
    let good = || settings("http://h", "k");
    let cases = [
        (
            Provider::Groq,
            settings("", " "),
            "GROQ_API_KEY or INQUEST_API_KEY, or `api_key` under [providers.groq]",
        ),
        (Provider::OpenAi, settings("", "a\nb"), "line break"),
        (Provider::OpenAiCompatible, settings("", ""), "INQUEST_BASE_URL"),
        (Provider::Ollama, settings("localhost:11434", ""), "http://"),
        (Provider::Ollama, settings("héllo wörld", ""), "INQUEST_BASE_URL"),
        (Provider::Ollama, settings("http://a b", ""), "not a valid URL"),
        (Provider::Ollama, settings("http://h:99999", ""), "INQUEST_BASE_URL"),
        (Provider::Ollama, settings("http://:80", ""), "INQUEST_BASE_URL"),
        (Provider::Ollama, ProviderSettings { context_tokens: Some(8), ..good() }, "INQUEST_CONTEXT_TOKENS"),
        (Provider::Ollama, ProviderSettings { timeout: Some(Duration::ZERO), ..good() }, "INQUEST_TIMEOUT"),
    ];
    for (provider, settings, expected) in cases {
        let error = Endpoint::new(provider, &settings, "small").unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    assert!(Endpoint::new(Provider::Groq, &good(), " ").unwrap_err().to_string().contains("INQUEST_MODEL"));
}

#[test]
fn a_key_read_from_a_file_loses_its_final_newline() {
    let run = play(&compatible("key\n"), None, [says("ok")]);
    assert!(run.sent[0].headers.contains(&("authorization", "Bearer key".to_owned())));
}

#[test]
fn sizes_map_to_models() {
    let settings = ProviderSettings { small: Some("mine".into()), ..settings("http://h", "k") };
    let model = |provider, model| Endpoint::new(provider, &settings, model).unwrap().model().to_owned();
    assert_eq!(model(Provider::Groq, "small"), "mine");
    assert_eq!(model(Provider::Groq, "large"), "openai/gpt-oss-120b");
    assert_eq!(model(Provider::Groq, "other"), "other");
    assert_eq!(model(Provider::Ollama, "large"), "mine");
}

#[test]
fn a_budget_fits_the_context_that_was_set() {
    for provider in Provider::ALL {
        for context in [1_024, 4_096, 131_072, u32::MAX] {
            let settings = ProviderSettings { context_tokens: Some(context), ..settings("http://h", "k") };
            let Budget { input, output } = Endpoint::new(provider, &settings, "small").unwrap().budget();
            assert!(input + output < context && input > context / 3 && output > 300, "{provider} {context}");
        }
    }
}

#[test]
fn the_estimate_counts_ascii_by_threes_and_the_rest_singly() {
    assert_eq!(["", "abcdef", "abcd", "日本語abc"].map(estimate_tokens), [0, 2, 2, 4]);
}
