//! Composes the Spin edge with the agents of some presets.

mod bundle;
mod constant;
mod wiring;

use anyhow::Result;
use inquest_engine::PresetSource;
use inquest_runtime::{Guests, Runtime};

pub use bundle::Plugin;

/// The manifest of the repository's root, whose `source` is [`COMPONENT`].
const MANIFEST: &str = include_str!("../../../spin.toml");
pub const COMPONENT: &str = "edge.wasm";

pub struct Edge {
    pub component: Vec<u8>,
    /// In the order of their slots.
    pub plugins: Vec<Plugin>,
}

/// A question that names no preset gets `default`, or else what the native host would give it.
pub fn compose(
    runtime: &Runtime,
    guests: &Guests,
    presets: &[PresetSource],
    default: Option<String>,
) -> Result<Edge> {
    let (bundle, plugins) = bundle::gather(runtime, presets, default)?;
    let presets = constant::component("presets", &serde_json::to_string(&bundle)?)?;
    Ok(Edge { component: wiring::wire(guests, presets, &plugins)?, plugins })
}

/// A `spin.toml` for an edge that is already built, outside the repository.
pub fn manifest() -> &'static str {
    MANIFEST.split_once("\n[component.edge.build]").map_or(MANIFEST, |(before, _)| before)
}
