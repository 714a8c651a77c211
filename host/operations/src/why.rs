//! Says why some lines are as they are.

use anyhow::Result;
use inquest_engine::{Corpus, Lines};
use inquest_pipeline::request::given;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::ask::{Answered, Ask, load_preset};
use crate::context::{Context, Operation, Permission};
use crate::read::lines;
use crate::scope::Scope;

#[derive(Deserialize, ToSchema)]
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

impl Operation for Why {
    type Output = Answered;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Answered> {
        let preset = load_preset(context, given(&self.preset)).await?;
        let mut repositories = self.scope.open(context).await?;
        let corpus = Corpus::new(repositories.clone(), context.lookup_slot().await?);
        let found = corpus
            .read(move |corpus| lines(corpus, &self.path, self.start_line, self.end_line.or(self.start_line)))
            .await;
        drop(corpus);
        let Lines { repo_name, path, start_line, end_line, .. } = found?;
        repositories.retain(|opened| opened.name() == repo_name);
        let span =
            if start_line == end_line { start_line.to_string() } else { format!("{start_line}-{end_line}") };
        let question = format!("Why is `{path}:{span}` written this way?");
        Ask { question, ..Ask::default() }.answer(context, preset, repositories).await
    }
}
