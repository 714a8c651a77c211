//! Sends an edge's look-ups to the native `inquest serve` that owns the index.
#![allow(unsafe_code, reason = "generated bindings")]

use std::time::Duration;

use inquest_models::{HttpRequest, Method, TransportError};
use inquest_spin::{Http, Refusal, variable};
use serde::de::IgnoredAny;
use serde_json::Value;

wit_bindgen::generate!({ path: ["../../../wit", "../edge/wit"], world: "inquest:edge/repositories" });

/// The host may have to bring an index or a graph up to date first.
const TIMEOUT: Duration = Duration::from_secs(600);
const BAD_GATEWAY: u16 = 502;

struct Relay;

export!(Relay);

impl exports::inquest::edge::source::Guest for Relay {
    fn call(route: String, body: Option<String>, deadline: u64) -> Result<String, (u16, String)> {
        send(&route, body, Http { deadline }).map_err(|refusal| (refusal.status, refusal.message))
    }
}

/// The host's verdict on a request is passed on to the caller. A problem between the edge and the host
/// becomes a 502, so that the caller does not take it for a problem with their own token.
fn send(route: &str, body: Option<String>, http: Http) -> Result<String, Refusal> {
    let needed = |name| {
        variable::<String>(name)?.ok_or_else(|| Refusal::set_up(format!("set the Spin variable `{name}`")))
    };
    let url = format!("{}{route}", needed("host_url")?.trim_end_matches('/'));
    let method = if body.is_some() { Method::Post } else { Method::Get };
    let headers = vec![("authorization", format!("Bearer {}", needed("host_token")?))];
    let request = HttpRequest { method, url, headers, body: body.unwrap_or_default(), timeout: TIMEOUT };
    let gateway = |message: String| Refusal::new(BAD_GATEWAY, message);
    let response = http.exchange(&request).map_err(|cause| {
        let advice = match cause {
            TransportError::Tls(_) => "",
            _ => "; check that `inquest serve` is running where the Spin variable `host_url` points",
        };
        gateway(format!("the edge cannot reach its host: {cause}{advice}"))
    })?;
    if response.status == 200 && serde_json::from_str::<IgnoredAny>(&response.body).is_ok() {
        return Ok(response.body);
    }
    let refusal: Value = serde_json::from_str(&response.body).unwrap_or_default();
    Err(match (response.status, refusal["detail"]["error"].as_str()) {
        (401, _) => gateway(
            "the host refused the edge's token; set the Spin variable `host_token` to the host's \
             INQUEST_ASK_TOKEN"
                .to_owned(),
        ),
        (status, None) => unexpected_reply(status),
        (403 | 500, Some(reason)) => gateway(format!("the host refused the edge: {reason}")),
        (status, Some(reason)) => Refusal::new(status, reason),
    })
}

/// For a reply that cannot have come from `inquest serve`.
fn unexpected_reply(status: u16) -> Refusal {
    let message = format!(
        "what answered the edge, with status {status}, is not its host; check that `inquest serve` is \
         running where the Spin variable `host_url` points"
    );
    Refusal::new(BAD_GATEWAY, message)
}
