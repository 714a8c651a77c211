//! Asks for what is in the repositories, whether a host has them or a bundle.

use inquest_pipeline::capability::Lookup;
use inquest_pipeline::edge::{LeasedSnapshots, LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Refusal;

/// The function of the interface `source`, which each component imports for itself.
type Call = fn(&str, Option<&str>, u64) -> Result<String, (u16, String)>;

#[derive(Clone, Copy)]
pub struct Source {
    pub call: Call,
    /// Nothing waits past this instant.
    pub deadline: u64,
}

impl Source {
    pub fn open(self, opening: &OpenQuestion) -> Result<OpenedQuestion, Refusal> {
        self.post("/api/evidence/open", &json!(opening).to_string())
    }

    pub fn look_up(self, pin: &LeasedSnapshots, lookup: Lookup) -> Result<LookedUp, Refusal> {
        self.post("/api/evidence/look-up", &json!(LookupRequest { pin: pin.clone(), lookup }).to_string())
    }

    pub fn get(self, route: &str) -> Result<Value, Refusal> {
        self.send(route, None)
    }

    pub fn post<T: DeserializeOwned>(self, route: &str, body: &str) -> Result<T, Refusal> {
        self.send(route, Some(body))
    }

    fn send<T: DeserializeOwned>(self, route: &str, body: Option<&str>) -> Result<T, Refusal> {
        let reply = (self.call)(route, body, self.deadline)
            .map_err(|(status, message)| Refusal::new(status, message))?;
        serde_json::from_str(&reply).map_err(|_| Self::unexpected_reply())
    }

    pub fn unexpected_reply() -> Refusal {
        Refusal::new(
            502,
            "the edge cannot read its host's reply; check that the Spin variable `host_url` points at `inquest serve`",
        )
    }
}
