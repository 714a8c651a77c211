//! Answers one stage's capability calls from the question's corpus and the stage's model.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use inquest_graph::{Call, PROMPT_CARD, TOOLS, Tool, signature};
use inquest_history::Span;
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::capability::{Services, Walk};
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{
    Commit, Evidence, GraphTool, Prompt, Provenance, Query, Relations, TokenBudget,
};

use crate::corpus::evidence;
use crate::graph::QuestionGraph;
use crate::models::StageModel;
use crate::{Corpus, Engine, Found, blocking};

/// For following lines back, in each repository.
const HISTORY_BUDGET: Duration = Duration::from_secs(3);
/// An agent's search text is cut to this many bytes.
const LONGEST_SEARCH: usize = 100_000;

pub(crate) struct StageServices {
    pub corpus: Arc<Corpus>,
    /// What the question is searched by.
    pub search_text: String,
    pub secrets: Secrets,
    pub model: StageModel,
    /// Present when a stage of the preset is granted it.
    pub graph: Option<Arc<QuestionGraph>>,
}

impl StageServices {
    fn graph(&self) -> Result<&QuestionGraph, String> {
        self.graph.as_deref().ok_or_else(|| "this preset has no code graph".to_owned())
    }

    async fn with_corpus<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Corpus) -> Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let corpus = self.corpus.clone();
        blocking(move || work(&corpus)).await.map_err(|error| format!("{error:#}"))
    }
}

#[async_trait]
impl Services for StageServices {
    fn budget(&self) -> TokenBudget {
        self.model.budget()
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        self.model.complete(prompt).await
    }

    async fn find(&self, query: Query) -> Result<Vec<Evidence>, String> {
        let Query { mut text, limit, paths, languages, per_file } = query;
        text.truncate(text.floor_char_boundary(LONGEST_SEARCH));
        let (limit, per_file) = (limit as usize, per_file.map(|most| most as usize));
        let query = inquest_index::Query { text, limit, paths, languages, per_file, ..Default::default() };
        let found = self.with_corpus(move |corpus| corpus.search_now(query)).await?;
        Ok(found.into_iter().map(Evidence::from).collect())
    }

    async fn definitions(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String> {
        self.with_corpus(move |corpus| corpus.look_up(limit, |snapshot| snapshot.definitions(&symbol, limit)))
            .await
    }

    async fn references(&self, symbol: String, limit: usize) -> Result<Vec<Evidence>, String> {
        self.with_corpus(move |corpus| corpus.look_up(limit, |snapshot| snapshot.references(&symbol, limit)))
            .await
    }

    async fn read(&self, path: String, line: u32) -> Result<Option<Evidence>, String> {
        self.with_corpus(move |corpus| {
            // A names-only stage knows a long path only by its end.
            let whole =
                path.strip_prefix('…').and_then(|end| corpus.paths().find(|whole| whole.ends_with(end)));
            Ok(corpus
                .look_up(1, |snapshot| snapshot.read(whole.unwrap_or(&path), line).map(Vec::from_iter))?
                .pop())
        })
        .await
    }

    async fn outline(&self, limit: usize) -> Result<Vec<String>, String> {
        let text = self.search_text.clone();
        self.with_corpus(move |corpus| corpus.outline(&text, limit)).await
    }

    async fn explain(
        &self,
        text: String,
        evidence: Vec<Evidence>,
        limit: usize,
    ) -> Result<Provenance, String> {
        let secrets = self.secrets;
        self.with_corpus(move |corpus| Ok(provenance(corpus, &text, &evidence, limit, secrets))).await
    }

    async fn walk(&self, walk: Walk) -> Result<Relations, String> {
        self.graph()?.walk(walk).await.map_err(|error| format!("{error:#}"))
    }

    fn graph_guide(&self) -> String {
        PROMPT_CARD.to_owned()
    }

    fn graph_tools(&self, may_change: bool) -> Vec<GraphTool> {
        let describe = |tool: &Tool| GraphTool {
            name: tool.full_name(),
            description: tool.description.to_owned(),
            schema: serde_json::Value::from(signature::schema(tool.parameters)).to_string(),
        };
        TOOLS.iter().filter(|tool| may_change || tool.can_read()).map(describe).collect()
    }

    fn graph_call_changes(&self, tool: &str, arguments: &str) -> bool {
        Call::parse(tool, arguments).is_ok_and(|call| call.changes())
    }

    async fn graph_call(&self, tool: &str, arguments: &str, may_change: bool) -> Result<String, String> {
        self.graph()?.call(tool, arguments, may_change).await.map_err(|error| format!("{error:#}"))
    }
}

impl From<Found> for Evidence {
    fn from(Found { repository, hit }: Found) -> Self {
        evidence(&repository, hit.chunk, hit.score)
    }
}

impl Engine {
    /// The commits that best explain `evidence`, or whose messages match `text`, as an agent gets them.
    pub async fn history(
        &self,
        corpus: &Arc<Corpus>,
        text: String,
        evidence: Vec<Evidence>,
        limit: usize,
    ) -> Result<Provenance> {
        let (corpus, secrets) = (corpus.clone(), self.settings().secrets);
        blocking(move || Ok(provenance(&corpus, &text, &evidence, limit, secrets))).await
    }
}

fn provenance(
    corpus: &Corpus,
    text: &str,
    evidence: &[Evidence],
    limit: usize,
    secrets: Secrets,
) -> Provenance {
    let mut all = Provenance::default();
    let several = corpus.repositories().count() > 1;
    for opened in corpus.repositories() {
        let repository = &opened.repository.name;
        let own: Vec<&Evidence> =
            evidence.iter().filter(|evidence| evidence.repository == *repository).collect();
        let span = |evidence: &&Evidence| {
            let Evidence { path, name, start_line, end_line, content, .. } = (*evidence).clone();
            Span { path, name, start_line, end_line, content: content.unwrap_or_default() }
        };
        let explained =
            opened.history.explain(text, &own.iter().map(span).collect::<Vec<_>>(), limit, HISTORY_BUDGET);
        all.gaps.extend(
            explained.gaps.into_iter().map(|gap| if several { format!("{repository}: {gap}") } else { gap }),
        );
        all.commits.extend(explained.commits.into_iter().map(|commit| Commit {
            id: String::new(),
            repository: repository.clone(),
            hash: commit.hash,
            message: if secrets == Secrets::Hide { mask_secrets(&commit.message) } else { commit.message },
            author: commit.author,
            timestamp: commit.timestamp,
            files_changed: commit.files_changed,
            touches: commit.spans.iter().filter_map(|&place| Some(own.get(place)?.id.clone())).collect(),
            score: commit.score,
        }));
    }
    all.commits.sort_by(|a, b| b.score.total_cmp(&a.score));
    all.commits.truncate(limit);
    all
}
