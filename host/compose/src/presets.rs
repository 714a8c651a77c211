//! Checks that presets can work on an edge, and gives each of their plugins a slot.

use anyhow::{Context, Result, ensure};
use inquest_engine::PresetSource;
use inquest_pipeline::edge::{EdgePreset, PLUGIN_SLOTS};
use inquest_pipeline::preset::{Component, GraphTable};
use inquest_runtime::{PluginFile, Runtime};

use crate::meter::Allowance;

pub struct Plugin {
    /// As its first preset names it.
    pub path: String,
    pub file: PluginFile,
    pub(crate) allowance: Allowance,
}

pub(crate) fn gather(runtime: &Runtime, sources: &[PresetSource]) -> Result<(Vec<EdgePreset>, Vec<Plugin>)> {
    let mut presets: Vec<EdgePreset> = Vec::new();
    let mut plugins = Vec::new();
    for source in sources {
        let preset = source.parse()?;
        let name = &source.name;
        ensure!(
            presets.iter().all(|other| other.name != *name),
            "two presets are called `{name}`; rename one's file, or name it once"
        );
        ensure!(
            preset.graph == GraphTable::default(),
            "the preset `{name}` has a [graph] table, and an edge uses its host's graph; move those settings to \
             the host's config.toml"
        );
        let mut slots = Vec::new();
        for stage in &preset.stages {
            let Component::File { path, sha256 } = &stage.component else { continue };
            let mut place = || {
                let file = PluginFile::read(&source.folder().join(path))?;
                file.ensure_pinned(sha256.as_deref())?;
                // What the native host cannot link is refused in the same words.
                runtime.agent(&file)?;
                slot(
                    &mut plugins,
                    &slots,
                    Plugin { path: path.clone(), file, allowance: Allowance::of(&stage.limits) },
                )
            };
            let slot = place().with_context(|| source.at(stage))?;
            slots.push((stage.name.clone(), slot));
        }
        presets.push(EdgePreset { name: name.clone(), text: source.text.clone(), slots });
    }
    Ok((presets, plugins))
}

/// Presets share an instance, since a request runs only one of them. Two stages of one preset never do:
/// what the first was shown would be in the memory of the second.
fn slot(plugins: &mut Vec<Plugin>, taken: &[(String, usize)], plugin: Plugin) -> Result<usize> {
    let is_free = |slot: &usize| taken.iter().all(|(_, other)| other != slot);
    let same = (0..plugins.len()).filter(|&slot| plugins[slot].file.sha256() == plugin.file.sha256());
    let same = Vec::from_iter(same.filter(is_free));
    if let Some(&slot) = same.iter().find(|&&slot| plugins[slot].allowance == plugin.allowance) {
        return Ok(slot);
    }
    if plugins.len() < PLUGIN_SLOTS {
        plugins.push(plugin);
        return Ok(plugins.len() - 1);
    }
    // The limits are part of an instance's code. With no slot left, two stages share the higher of each.
    let &slot = same.first().with_context(|| {
        format!("an edge holds up to {PLUGIN_SLOTS} plugin stages; build one edge for each group of presets")
    })?;
    plugins[slot].allowance = plugins[slot].allowance.or_more(plugin.allowance);
    Ok(slot)
}
