//! Turns some lines into the question of why they are as they are.

use std::sync::Arc;

use anyhow::Result;
use inquest_commits::Clock;
use serde::{Deserialize, Serialize};

use super::read::lines;
use super::request::Request;
use super::scope::Scope;
use crate::corpus::Corpus;
use crate::origin::Origin;
use crate::repository::Lines;

#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Why {
    #[serde(flatten)]
    pub scope: Scope,
    pub path: String,
    /// Counted from 1. Without it, the whole file.
    pub start_line: Option<u32>,
    /// Without it, just `start_line`.
    pub end_line: Option<u32>,
    /// A name from `/api/presets`.
    pub preset: Option<String>,
}

/// As JSON, it is the body of the `/api/query` that answers it.
#[derive(Serialize)]
pub struct WhyQuestion {
    /// The one that has the lines.
    pub repo_name: String,
    pub question: String,
    pub preset: Option<String>,
}

impl Request for Why {
    type Reply = WhyQuestion;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn answer(self, corpus: &Corpus, _: Origin, _: &Arc<dyn Clock>) -> Result<WhyQuestion> {
        let Lines { repo_name, path, start_line, end_line, .. } =
            lines(corpus, &self.path, self.start_line, self.end_line.or(self.start_line))?;
        let span =
            if start_line == end_line { start_line.to_string() } else { format!("{start_line}-{end_line}") };
        let question = format!("Why is `{path}:{span}` written this way?");
        Ok(WhyQuestion { repo_name, question, preset: self.preset })
    }
}
