//! Composes the Spin edge with the agents of some presets, and writes its manifest.

mod constant;
mod manifest;
mod meter;
mod presets;
mod wiring;

use anyhow::Result;
use inquest_engine::PresetSource;
use inquest_pipeline::edge::Contents;
use inquest_runtime::{Guests, Runtime};

pub use manifest::{COMPONENT, Manifest, Target};
pub use presets::Plugin;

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
    has_bundle: bool,
) -> Result<Edge> {
    let (presets, plugins) = presets::gather(runtime, presets)?;
    let contents = serde_json::to_string(&Contents { has_bundle, default, presets })?;
    let component = wiring::wire(guests, constant::component("presets", &contents)?, &plugins, has_bundle)?;
    Ok(Edge { component, plugins })
}
