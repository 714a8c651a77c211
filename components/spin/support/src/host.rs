//! Calls the native `inquest serve` that owns the index.

use std::time::Duration;

use inquest_models::{HttpRequest, Method, TransportError};
use inquest_pipeline::capability::Lookup;
use inquest_pipeline::edge::{LeasedSnapshots, LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Http, Refusal, variable};

/// The host may have to bring an index or a graph up to date first.
const TIMEOUT: Duration = Duration::from_secs(600);
const BAD_GATEWAY: u16 = 502;

pub struct Host {
    url: String,
    token: String,
    http: Http,
}

impl Host {
    pub fn read(http: Http) -> Result<Self, Refusal> {
        let needed = |name| {
            variable::<String>(name)?
                .ok_or_else(|| Refusal::set_up(format!("set the Spin variable `{name}`")))
        };
        let url = needed("host_url")?.trim_end_matches('/').to_owned();
        Ok(Self { url, token: needed("host_token")?, http })
    }

    pub fn open(&self, opening: &OpenQuestion) -> Result<OpenedQuestion, Refusal> {
        self.post("/api/evidence/open", json!(opening).to_string())
    }

    pub fn look_up(&self, pin: &LeasedSnapshots, lookup: Lookup) -> Result<LookedUp, Refusal> {
        self.post("/api/evidence/look-up", json!(LookupRequest { pin: pin.clone(), lookup }).to_string())
    }

    pub fn get(&self, route: &str) -> Result<Value, Refusal> {
        self.call(Method::Get, route, String::new())
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: String) -> Result<T, Refusal> {
        self.call(Method::Post, route, body)
    }

    /// The host's verdict on a request is passed on to the caller. A problem between the edge and the host
    /// becomes a 502, so that the caller does not take it for a problem with their own token.
    fn call<T: DeserializeOwned>(&self, method: Method, route: &str, body: String) -> Result<T, Refusal> {
        let headers = vec![("authorization", format!("Bearer {}", self.token))];
        let request =
            HttpRequest { method, url: format!("{}{route}", self.url), headers, body, timeout: TIMEOUT };
        let gateway = |message: String| Refusal::new(BAD_GATEWAY, message);
        let response = self.http.exchange(&request).map_err(|cause| {
            let advice = match cause {
                TransportError::Tls(_) => "",
                _ => "; check that `inquest serve` is running where the Spin variable `host_url` points",
            };
            gateway(format!("the edge cannot reach its host: {cause}{advice}"))
        })?;
        if response.status == 200 {
            return serde_json::from_str(&response.body).map_err(|_| Self::unexpected_reply(response.status));
        }
        let refusal: Value = serde_json::from_str(&response.body).unwrap_or_default();
        Err(match (response.status, refusal["detail"]["error"].as_str()) {
            (401, _) => gateway(
                "the host refused the edge's token; set the Spin variable `host_token` to the host's \
                 INQUEST_ASK_TOKEN"
                    .to_owned(),
            ),
            (status, None) => Self::unexpected_reply(status),
            (403 | 500, Some(reason)) => gateway(format!("the host refused the edge: {reason}")),
            (status, Some(reason)) => Refusal::new(status, reason),
        })
    }

    /// For a reply that cannot have come from `inquest serve`.
    pub fn unexpected_reply(status: u16) -> Refusal {
        let message = format!(
            "what answered the edge, with status {status}, is not its host; check that `inquest serve` is \
             running where the Spin variable `host_url` points"
        );
        Refusal::new(BAD_GATEWAY, message)
    }
}
