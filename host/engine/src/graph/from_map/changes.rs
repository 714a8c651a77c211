//! Answers `detect_changes`: what the work tree has changed since it left a branch, and what that affects.

use std::collections::BTreeMap;

use anyhow::Result;
use inquest_corpus::{Fault, history_fault};
use inquest_map::{Definition, Map};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::arguments::Arguments;
use super::project::{Project, label, read};
use crate::past::{BUDGET, How};
use crate::review::{Change, Reviewed};

const DEPTH: usize = 2;
const LIMIT: usize = 200;
/// Each costs a search of its own.
const MOST_SEEDS: usize = 100;

pub(super) fn detect(project: &Project, arguments: &Arguments) -> Result<Value> {
    // The time budget alone ends it, as it does the other tools that the map answers.
    let never = CancellationToken::new();
    let reader = project.opened.history.reader(BUDGET, &never).map_err(Fault::invalid)?;
    let usual = || {
        ["main", "master"].into_iter().find(|name| reader.resolve(name).is_ok_and(|found| found.is_some()))
    };
    let base = arguments.text("since").or(arguments.text("base_branch")).or_else(usual).unwrap_or("HEAD");
    let present: Vec<&str> = project.snapshot.paths().collect();
    let difference = reader.difference(&Reviewed::Since(base.to_owned()), &present).map_err(history_fault)?;
    let mut files: Vec<&str> = difference.files.iter().map(|file| file.path.as_str()).collect();
    files.sort_unstable();

    let (seeds, mut impacted, is_cut_short) = match arguments.text("scope") {
        Some("files") => (0, Vec::new(), false),
        _ => impact(
            project,
            &Change::parse(project.opened, &difference, &never)?,
            arguments.count("depth").unwrap_or(DEPTH),
        )?,
    };
    let mut modules = BTreeMap::<String, usize>::new();
    impacted.iter().for_each(|(_, it)| *modules.entry(it.file_path.clone()).or_default() += 1);
    let total = impacted.len();
    impacted.truncate(arguments.count("limit").unwrap_or(LIMIT));
    let row = |(hop, it): &(u32, Definition)| json!({ "qn": project.qualified_name(it), "label": label(it), "file": it.file_path, "hop": hop });
    Ok(json!({
        "base": base, "merge_base": difference.base, "direction": "inbound", "changed_files": files,
        "seed_symbols": seeds, "impacted_total": total, "impacted_shown": impacted.len(),
        "impacted": Value::from_iter(impacted.iter().map(row)),
        "impacted_modules": Value::from_iter(modules.iter().map(|(module, count)| json!({ "module": module, "count": count }))),
        "truncated": is_cut_short || impacted.len() < total,
    }))
}

/// A definition that depends on a changed one, after the number of steps between them.
type Impacted = (u32, Definition);

/// How many symbols changed, what depends on them with the nearest first, and whether there may be more.
fn impact(project: &Project, change: &Change, depth: usize) -> Result<(usize, Vec<Impacted>, bool)> {
    let (before, after) = (change.before(project.snapshot), change.after(project.snapshot));
    let (before, after) = (Map::new(&before), Map::new(&after));
    let seeds = change.symbols().count();
    let mut is_cut_short = seeds > MOST_SEEDS;
    let mut impacted = Vec::new();
    for (_, symbol) in change.symbols().take(MOST_SEEDS) {
        let map = if symbol.how == How::Removed { &before } else { &after };
        let Some(target) = Change::target(map, &symbol.definition)? else { continue };
        let edges = read(map.dependents(&target, depth as u32))?;
        is_cut_short |= edges.is_cut_short;
        impacted.extend(edges.resolved.into_iter().filter_map(|edge| Some((edge.distance, edge.from?))));
    }
    impacted.sort_by(|a, b| (&a.1.file_path, &a.1.symbol, a.0).cmp(&(&b.1.file_path, &b.1.symbol, b.0)));
    impacted.dedup_by(|a, b| (&a.1.file_path, &a.1.symbol) == (&b.1.file_path, &b.1.symbol));
    impacted.sort_by_key(|(hop, _)| *hop);
    Ok((seeds, impacted, is_cut_short))
}
