//! Bearer tokens, and what each allows.

use anyhow::{Result, ensure};
use axum::http::{HeaderMap, StatusCode, header};
use inquest_pipeline::request::bearer;
use serde::Serialize;
use subtle::ConstantTimeEq;
use utoipa::ToSchema;

use crate::error::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Access {
    /// May ask, search and read, and change nothing.
    Ask,
    Full,
}

/// Empty where no token is needed.
pub(crate) struct Tokens(Vec<(String, Access)>);

impl Tokens {
    pub fn new(full: Option<String>, ask: Option<String>) -> Result<Self> {
        ensure!(
            full.is_some() || ask.is_none(),
            "INQUEST_ASK_TOKEN is a second token; set INQUEST_TOKEN too"
        );
        ensure!(
            ask.is_none() || ask != full,
            "INQUEST_ASK_TOKEN is the same as INQUEST_TOKEN; make it differ"
        );
        let tokens = [(full, Access::Full), (ask, Access::Ask)];
        let tokens: Vec<_> =
            tokens.into_iter().filter_map(|(token, access)| Some((token?, access))).collect();
        ensure!(
            tokens
                .iter()
                .all(|(token, _)| !token.is_empty() && token.bytes().all(|byte| byte.is_ascii_graphic())),
            "a token has to fit in a header; use ASCII letters, digits and punctuation, with no spaces"
        );
        Ok(Self(tokens))
    }

    pub fn are_needed(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn access(&self, headers: &HeaderMap) -> Result<Access, Refusal> {
        if !self.are_needed() {
            return Ok(Access::Full);
        }
        let refuse = |message| Refusal::new(StatusCode::UNAUTHORIZED, message);
        let header = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let offered = bearer(header).map_err(refuse)?;
        let known = self.0.iter().find(|(token, _)| token.as_bytes().ct_eq(offered.as_bytes()).into());
        known
            .map(|(_, access)| *access)
            .ok_or_else(|| refuse("that token is wrong; ask whoever runs this server for one"))
    }
}
