//! Checks the whole set-up, and says how to mend each fault.

use anyhow::{Context, Result, bail};
use inquest_models::Provider;
use inquest_pipeline::capability::provider::label;
use inquest_pipeline::preset::Model;
use inquest_runtime::Guests;
use inquest_vectors::{Embedder, ModelSource};
use serde::Serialize;

use crate::engine::Engine;
use crate::repositories::Status;
use crate::settings::{Overrides, Settings};
use crate::threads::blocking;

#[derive(Serialize)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    /// What was found or, for a fault, what to do.
    pub detail: String,
}

impl Check {
    fn new(name: &str, outcome: Result<String>) -> Self {
        Self {
            name: name.to_owned(),
            ok: outcome.is_ok(),
            detail: outcome.unwrap_or_else(|error| format!("{error:#}")),
        }
    }
}

/// Sends no source text anywhere, and downloads nothing.
pub async fn examine(flags: Overrides, guests: &'static Guests) -> Vec<Check> {
    let settings = match Settings::load(flags) {
        Ok(settings) => settings,
        Err(error) => return vec![Check::new("settings", Err(error))],
    };
    let config = settings.config_dir.join("config.toml");
    let state = if config.exists() { "" } else { " (not there, and not needed)" };
    let mut checks =
        vec![Check::new("settings", Ok(format!("{}{state}", config.display()))), Check::new("git", git())];
    let home = settings.home.display().to_string();
    let engine = match Engine::open(settings, guests).await {
        Ok(engine) => engine,
        Err(error) => return checks.into_iter().chain([Check::new("data", Err(error))]).collect(),
    };
    checks.push(Check::new("data", writable(&engine.settings.home, "INQUEST_HOME").map(|()| home)));
    checks.push(Check::new("database", engine.database.describe().await));
    checks.push(Check::new("components", components(&engine).await));
    checks.extend(providers(&engine).await);
    checks.push(Check::new("vectors", vectors(&engine).await));
    checks.push(Check::new("graph", graph(&engine).await));
    checks.extend(own_presets(&engine).await);
    match engine.repositories.list().await {
        Ok(all) => checks.extend(all.into_iter().map(|status| Check::new("repository", repository(status)))),
        Err(error) => checks.push(Check::new("repository", Err(error))),
    }
    checks
}

fn repository(Status { name, summary, problem, .. }: Status) -> Result<String> {
    if let Some(problem) = problem {
        bail!(problem);
    }
    Ok(format!("{name}: {} files", summary.files))
}

fn git() -> Result<String> {
    inquest_git::version().context("install git, which history and URLs need")
}

fn writable(dir: &std::path::Path, variable: &str) -> Result<()> {
    let probe = dir.join(format!(".probe-{}", std::process::id()));
    let written = std::fs::create_dir_all(dir)
        .and_then(|()| std::fs::write(&probe, "x"))
        .and_then(|()| std::fs::remove_file(&probe));
    written.with_context(|| {
        format!("set {variable} to a folder that you can write to, since {} is not one", dir.display())
    })
}

async fn components(engine: &Engine) -> Result<String> {
    let cache = &engine.settings.cache;
    writable(cache, "INQUEST_CACHE")?;
    engine.presets.load_without_models(&engine.presets.named("offline")?).await?;
    let components = engine.components.clone();
    blocking(move || components.built_in_chunker("text").map(drop)).await?;
    Ok(format!("the chunker and the agents load, and are cached in {}", cache.display()))
}

async fn providers(engine: &Engine) -> Vec<Check> {
    if engine.settings.provider.is_none() {
        let has_key = |provider: &Provider| {
            engine.settings.providers.get(provider).is_some_and(|p| p.api_key.is_some())
        };
        let choice = Provider::ALL
            .into_iter()
            .find(has_key)
            .map_or("INQUEST_PROVIDER".to_owned(), |p| format!("INQUEST_PROVIDER={p}"));
        return vec![Check::new(
            "provider",
            Ok(format!("none, so no source text leaves this machine; set {choice} to use a model")),
        )];
    }
    let mut checks: Vec<Check> = Vec::new();
    for size in ["small", "large"] {
        let outcome = async {
            let endpoint = engine.presets.endpoint(&Model {
                name: size.to_owned(),
                provider: None,
                uses_whole_context: false,
            })?;
            inquest_models::check(engine.asking.http.as_ref(), &endpoint).await?;
            Ok(format!("{} answers at {}", label(&endpoint), endpoint.base_url()))
        };
        checks.push(Check::new("provider", outcome.await));
    }
    checks.dedup_by(|a, b| a.detail == b.detail);
    checks
}

async fn vectors(engine: &Engine) -> Result<String> {
    let Some(source) = engine.settings.embeddings.clone() else { return Ok("turned off".to_owned()) };
    blocking(move || match Embedder::existing(&source)? {
        Some(embedder) => {
            embedder.embed(&["check".to_owned()])?;
            Ok("the embedding model works".to_owned())
        }
        None if matches!(source, ModelSource::Hub) => {
            Ok("`inquest index` will download the model; search works without it".to_owned())
        }
        None => bail!("the embedding model is missing; check INQUEST_EMBEDDINGS"),
    })
    .await
}

async fn graph(engine: &Engine) -> Result<String> {
    let program = inquest_graph::PROGRAM;
    let graph = match engine.graph.program(None) {
        Err(_) if engine.settings.graph.cli_path.as_os_str() == program => {
            return Ok(format!(
                "{program} is not installed; only the graph tools and the `graph` preset need it"
            ));
        }
        found => found?,
    };
    let inquest_graph::Health { version, has_daemon, latency } = graph.health().await?;
    let took = latency.as_millis();
    let daemon = if has_daemon {
        format!("its daemon is warm, and a call took {took} ms")
    } else {
        format!("each call starts a daemon, and one took {took} ms; `{program} daemon start` keeps one warm")
    };
    Ok(format!("{version} at {}; {daemon}", graph.program().display()))
}

async fn own_presets(engine: &Engine) -> Vec<Check> {
    let mut checks = Vec::new();
    for name in engine.presets.names().into_iter().skip(inquest_pipeline::preset::BUILT_IN.len()) {
        let outcome = async {
            engine.presets.load(&engine.presets.named(&name)?).await.map(|_| format!("{name} loads"))
        };
        checks.push(Check::new("preset", outcome.await));
    }
    checks
}
