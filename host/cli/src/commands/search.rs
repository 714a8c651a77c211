//! `inquest search`.

use anyhow::{Result, bail};
use inquest_engine::{Corpus, Query};
use inquest_pipeline::spelling::suggest;
use serde_json::json;

use crate::arguments::{ModelFlags, Search};
use crate::progress::Progress;
use crate::{render, terminal};

pub async fn run(arguments: Search) -> Result<()> {
    let text = super::question(&arguments.words).await?;
    let engine = super::engine(ModelFlags::default()).await?;
    let progress = Progress::new(false);
    let corpus = engine.corpus(&arguments.repositories.specs, &progress.events()).await?;
    drop(progress);
    let languages: Vec<String> = arguments.languages.iter().map(|language| language.to_lowercase()).collect();
    check_languages(&corpus, &languages)?;
    let (limit, per_file) = (arguments.limit as usize, arguments.files.then_some(1));
    let query =
        Query { text: text.clone(), limit, paths: arguments.paths, languages, per_file, ..Query::default() };
    let results = corpus.search(query).await?;
    corpus.notes().iter().for_each(|note| super::warn(note));
    if arguments.json {
        let results: Vec<_> = results.into_iter().map(|found| found.into_result(arguments.explain)).collect();
        return terminal::print_json(&json!({ "results": results }));
    }
    terminal::print(&render::hits::hits(
        &text,
        &results,
        corpus.repositories().count() > 1,
        arguments.explain,
    ))
}

/// A misspelt language would look just like a search that found nothing.
fn check_languages(corpus: &Corpus, languages: &[String]) -> Result<()> {
    for wanted in languages {
        let present: Vec<String> = corpus
            .repositories()
            .flat_map(|opened| opened.summary().languages)
            .map(|(name, _)| name)
            .collect();
        if !present.contains(wanted) {
            bail!(
                "no file here is in the language `{wanted}`. {}",
                suggest(wanted, present.iter().map(String::as_str))
            );
        }
    }
    Ok(())
}
