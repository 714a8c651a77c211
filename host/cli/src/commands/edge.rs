//! `inquest edge`: composes the Spin application.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use inquest_compose::COMPONENT;
use inquest_pipeline::preset::BUILT_IN;
use serde_json::json;

use crate::flags::ModelFlags;
use crate::setup;
use crate::terminal::{self, clean};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Compose the edge with the agents of some presets, plugins included
    Build {
        /// May be repeated; the first answers a question that names none [default: all that are built in]
        #[arg(long = "preset", value_name = "NAME|FILE")]
        presets: Vec<String>,
        /// Where to write edge.wasm, and a spin.toml if there is none
        #[arg(long, value_name = "DIR", default_value = ".")]
        out: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

pub async fn run(Arguments { action: Action::Build { presets, out, json } }: Arguments) -> Result<()> {
    let engine = setup::engine(ModelFlags::default()).await?;
    let named = !presets.is_empty();
    let references = if named { presets } else { BUILT_IN.map(|(name, _)| name.to_owned()).to_vec() };
    let sources = references.iter().map(|name| engine.presets.find(name)).collect::<Result<Vec<_>>>()?;
    let names = Vec::from_iter(sources.iter().map(|source| source.name.clone()));
    let default = names.first().filter(|_| named).cloned();
    let components = engine.components;
    let compose =
        move || inquest_compose::compose(components.runtime()?, components.guests, &sources, default);
    let edge = tokio::task::spawn_blocking(compose).await??;

    let component = out.join(COMPONENT);
    let manifest = out.join("spin.toml");
    let write = || {
        fs::create_dir_all(&out)?;
        // Spin may be running the old one.
        let unfinished = component.with_extension("part");
        fs::write(&unfinished, &edge.component)?;
        fs::rename(unfinished, &component)?;
        if manifest.exists() { Ok(()) } else { fs::write(&manifest, inquest_compose::manifest()) }
    };
    write()
        .with_context(|| format!("cannot write to {}; choose another folder with --out", out.display()))?;

    let bytes = edge.component.len();
    if json {
        let plugins =
            edge.plugins.iter().map(|plugin| json!({ "path": plugin.path, "sha256": plugin.file.sha256() }));
        let plugins = Vec::from_iter(plugins);
        return terminal::print_json(&json!({
            "component": component.to_string_lossy(), "manifest": manifest.to_string_lossy(),
            "bytes": bytes, "presets": names, "plugins": plugins,
        }));
    }
    let mut text =
        format!("Built {} ({:.1} MB) with {}.\n", component.display(), bytes as f64 / 1e6, names.join(", "));
    for plugin in &edge.plugins {
        text += &format!("  {}  sha256 {}\n", plugin.path, plugin.file.sha256());
    }
    text += &format!(
        "Run it beside `inquest serve`:\n  SPIN_VARIABLE_HOST_TOKEN=… SPIN_VARIABLE_TOKEN=… spin up --from {}",
        manifest.display()
    );
    terminal::print(&clean(&text))
}
