//! Answers one stage's capability calls from the question's corpus and the stage's model.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use inquest_history::Span;
use inquest_index::{Secrets, mask_secrets};
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{Commit, Evidence, Prompt, Provenance, Query, TokenBudget};

use crate::corpus::evidence;
use crate::models::StageModel;
use crate::{Corpus, blocking};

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
}

impl StageServices {
    async fn with_corpus<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Corpus) -> Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let corpus = self.corpus.clone();
        blocking(move || work(&corpus)).await.map_err(|error| format!("{error:#}"))
    }
}

#[async_trait]
impl inquest_runtime::Services for StageServices {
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
        Ok(found
            .into_iter()
            .map(|found| evidence(&found.repository, found.hit.chunk, found.hit.score))
            .collect())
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
