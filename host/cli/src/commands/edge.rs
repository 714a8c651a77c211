//! `inquest edge`: composes the Spin application.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand, ValueEnum};
use inquest_compose::{COMPONENT, Edge, Manifest, Target};
use inquest_corpus::bundle::Bundled;
use inquest_engine::{Engine, OpenRepository, Origin, silence, write_bundle};
use inquest_pipeline::edge::BUNDLE_FOLDER;
use inquest_pipeline::preset::BUILT_IN;
use reqwest::Url;
use serde_json::json;

use crate::flags::ModelFlags;
use crate::setup;
use crate::terminal::{self, clean};

/// As its documentation has it.
const MOST_BYTES_ON_FERMYON_CLOUD: u64 = 100_000_000;
const HOLDS_SOURCE: &str = "The bundle contains the source, uncommitted files included. Whoever gets its files, or may \
                            ask the edge, can read all of that. Secrets are masked as in the index.";
const HOLDS_HISTORY: &str = "Its history has earlier and deleted files too, and the authors' names and addresses; \
                             --no-history leaves that out.";

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Compose the edge with the agents of some presets, plugins included
    Build(Build),
}

#[derive(Args)]
struct Build {
    /// Put this repository's source and history in the application, so that it needs no host; may be repeated
    #[arg(long = "bundle", value_name = "REPO")]
    bundled: Vec<String>,
    /// Leave the history out of the bundle
    #[arg(long, requires = "bundled")]
    no_history: bool,
    /// May be repeated; the first answers a question that names none [default: all that are built in]
    #[arg(long = "preset", value_name = "NAME|FILE")]
    presets: Vec<String>,
    /// Where it will run
    #[arg(long, value_enum, default_value = "spin")]
    target: Platform,
    /// Where `inquest serve` is, with no path
    #[arg(long, value_name = "URL", value_parser = origin, conflicts_with = "bundled")]
    host_url: Option<String>,
    /// Where the provider is, with no path, such as https://api.groq.com
    #[arg(long, value_name = "URL", value_parser = origin)]
    provider_url: Option<String>,
    /// Where to write edge.wasm and the bundle, and a spin.toml unless you have edited it
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Platform {
    /// `spin up`, SpinKube, and clouds that have chaining
    Spin,
    FermyonCloud,
}

/// What was written.
struct Built {
    edge: Edge,
    presets: Vec<String>,
    bundle: Vec<Bundled>,
    manifest: PathBuf,
    warnings: Vec<String>,
}

pub async fn run(Arguments { action: Action::Build(build) }: Arguments) -> Result<()> {
    let has_bundle = !build.bundled.is_empty();
    let is_for_cloud = build.target == Platform::FermyonCloud;
    ensure!(
        has_bundle || build.host_url.is_some() || !is_for_cloud,
        "Fermyon Cloud has to know the host when the edge is built; give --host-url, or --bundle to need none"
    );
    let engine = setup::engine(ModelFlags::default()).await?;
    let (edge, presets) = compose(&engine, &build.presets, has_bundle).await?;
    let mut bundle = Vec::new();
    if has_bundle {
        let repositories = open_each(&engine, &build.bundled).await?;
        bundle =
            write_bundle(repositories, build.out.join(BUNDLE_FOLDER), !build.no_history).await?.repositories;
    }

    let manifest = Manifest {
        target: if is_for_cloud { Target::FermyonCloud } else { Target::Spin },
        has_bundle,
        has_plugins: !edge.plugins.is_empty(),
        host_url: build.host_url,
        provider_url: build.provider_url,
    };
    let mut warnings = Vec::new();
    let manifest_path = write(&build.out, &edge, &manifest, &mut warnings).with_context(|| {
        format!("cannot write to {}; choose another folder with --out", build.out.display())
    })?;
    if is_for_cloud && manifest.has_plugins {
        warnings.push("Fermyon Cloud has no chaining, so a plugin that crashes or goes over a limit fails its whole request.".to_owned());
    }
    let mut built = Built { edge, presets, bundle, manifest: manifest_path, warnings };
    if built.all_bytes() > MOST_BYTES_ON_FERMYON_CLOUD {
        built.warnings.push(format!(
            "The application takes {}, and Fermyon Cloud allows {}. --no-history makes a bundle smaller.",
            megabytes(built.all_bytes()),
            megabytes(MOST_BYTES_ON_FERMYON_CLOUD)
        ));
    }
    let component = build.out.join(COMPONENT);
    if build.json {
        built.print_json(&component)
    } else {
        terminal::print(&clean(&built.text(&component, build.target)))
    }
}

/// Spin takes a scheme, a host and a port, and nothing else.
fn origin(text: &str) -> Result<String, &'static str> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && url.as_str() == url.origin().ascii_serialization() + "/"
    };
    let url = Url::parse(text)
        .ok()
        .filter(is_plain)
        .ok_or("give a scheme and a host with no path, such as https://example.com")?;
    Ok(url.origin().ascii_serialization())
}

/// Also returns the names of the presets.
async fn compose(engine: &Engine, named: &[String], has_bundle: bool) -> Result<(Edge, Vec<String>)> {
    // Only a host has a code graph.
    let built_in = BUILT_IN.iter().map(|(name, _)| *name).filter(|name| !(has_bundle && *name == "graph"));
    let references =
        if named.is_empty() { Vec::from_iter(built_in) } else { named.iter().map(String::as_str).collect() };
    let sources = references.iter().map(|name| engine.presets.find(name)).collect::<Result<Vec<_>>>()?;
    let names = Vec::from_iter(sources.iter().map(|source| source.name.clone()));
    let default = names.first().filter(|_| !named.is_empty()).cloned();
    let components = engine.components.clone();
    let compose = move || {
        inquest_compose::compose(components.runtime()?, components.guests, &sources, default, has_bundle)
    };
    Ok((tokio::task::spawn_blocking(compose).await??, names))
}

/// One that is named twice counts once.
async fn open_each(engine: &Engine, specs: &[String]) -> Result<Vec<OpenRepository>> {
    let mut all: Vec<OpenRepository> = Vec::new();
    for spec in specs {
        let opened = engine.repositories.open(Some(spec), Origin::Terminal, &silence()).await?;
        if all.iter().all(|earlier| earlier.name() != opened.name()) {
            all.push(opened);
        }
    }
    Ok(all)
}

/// Returns the manifest to run.
fn write(folder: &Path, edge: &Edge, manifest: &Manifest, warnings: &mut Vec<String>) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    // Spin may be running the old one.
    let component = folder.join(COMPONENT);
    let unfinished = component.with_extension("part");
    fs::write(&unfinished, &edge.component)?;
    fs::rename(unfinished, &component)?;

    let usual = folder.join("spin.toml");
    if !usual.exists() || fs::read_to_string(&usual).is_ok_and(|text| Manifest::is_unedited(&text)) {
        fs::write(&usual, manifest.text())?;
    } else if manifest.is_unusual() {
        let other = folder.join("spin.new.toml");
        fs::write(&other, manifest.text())?;
        warnings.push(format!(
            "{} is yours and was left alone. {} has what this edge needs.",
            usual.display(),
            other.display()
        ));
        return Ok(other);
    }
    Ok(usual)
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

fn bytes_of(repository: &Bundled) -> u64 {
    repository.sizes.values().sum()
}

impl Built {
    fn all_bytes(&self) -> u64 {
        self.edge.component.len() as u64 + self.bundle.iter().map(bytes_of).sum::<u64>()
    }

    fn print_json(&self, component: &Path) -> Result<()> {
        let plugins = self
            .edge
            .plugins
            .iter()
            .map(|plugin| json!({ "path": plugin.path, "sha256": plugin.file.sha256() }));
        let bundle = self.bundle.iter().map(|it| {
            json!({ "name": it.name, "commit": it.commit, "files": it.summary.files, "bytes": bytes_of(it), "without_history": it.without_history })
        });
        terminal::print_json(&json!({
            "component": component.to_string_lossy(), "manifest": self.manifest.to_string_lossy(),
            "bytes": self.edge.component.len(), "presets": self.presets, "plugins": Vec::from_iter(plugins),
            "bundle": Vec::from_iter(bundle), "contains_source": !self.bundle.is_empty(),
            "all_bytes": self.all_bytes(), "warnings": self.warnings,
        }))
    }

    fn text(&self, component: &Path, platform: Platform) -> String {
        let size = megabytes(self.edge.component.len() as u64);
        let mut lines =
            vec![format!("Built {} ({size}) with {}.", component.display(), self.presets.join(", "))];
        lines.extend(
            self.edge
                .plugins
                .iter()
                .map(|plugin| format!("  {}  sha256 {}", plugin.path, plugin.file.sha256())),
        );
        for repository in &self.bundle {
            let Bundled { name, summary, commit, without_history, .. } = repository;
            let history = commit
                .as_ref()
                .map(|commit| format!(" and the history up to {commit:.10}"))
                .unwrap_or_default();
            lines.push(format!(
                "Bundled {name} ({}): {} files{history}.",
                megabytes(bytes_of(repository)),
                summary.files
            ));
            lines.extend(without_history.iter().map(|reason| format!("  {reason}")));
        }
        lines.extend((!self.bundle.is_empty()).then(|| HOLDS_SOURCE.to_owned()));
        lines.extend(self.bundle.iter().any(|it| it.commit.is_some()).then(|| HOLDS_HISTORY.to_owned()));
        lines.extend(self.warnings.iter().map(|warning| format!("Warning: {warning}")));
        let manifest = self.manifest.display();
        lines.push(match (platform, self.bundle.is_empty()) {
            (Platform::Spin, true) => format!("Run it beside `inquest serve`:\n  SPIN_VARIABLE_HOST_TOKEN=… SPIN_VARIABLE_TOKEN=… spin up --from {manifest}"),
            (Platform::Spin, false) => format!("Run it:\n  SPIN_VARIABLE_TOKEN=… spin up --from {manifest}"),
            (Platform::FermyonCloud, true) => format!("Deploy it:\n  spin cloud deploy --from {manifest} --variable host_token=… --variable token=…"),
            (Platform::FermyonCloud, false) => format!("Deploy it:\n  spin cloud deploy --from {manifest} --variable token=…"),
        });
        lines.join("\n")
    }
}
