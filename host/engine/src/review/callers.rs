//! Finds the callers of what a change touches, and those that it leaves behind.

use anyhow::{Error, Result};
use inquest_map::{Edge, Edges, Map};

use super::change::{Change, File};
use super::report::Caller;
use crate::past::{ChangedSymbol, How, end_of_call};

pub(super) struct Maps<'a> {
    pub before: Map<'a>,
    pub after: Map<'a>,
}

pub(super) fn callers_of(symbol: &ChangedSymbol, change: &Change, maps: &Maps) -> Result<Vec<Caller>> {
    let name = symbol.definition.symbol.rsplit('.').next().unwrap_or_default();
    let edges = match symbol.how {
        How::Removed => uses_of_removed(symbol, name, change, maps)?,
        _ => {
            let Some(target) = Change::target(&maps.after, &symbol.definition)? else {
                return Ok(Vec::new());
            };
            let callers = with_certainty(maps.after.callers(&target).map_err(Error::msg)?);
            // A name alone says too little to list, unless the call may now be wrong.
            let listed = callers.filter(|(_, is_resolved)| *is_resolved || symbol.how == How::Signature);
            listed
                .map(|(edge, is_resolved)| (is_call_edited(change, &edge, name), edge, is_resolved))
                .collect()
        }
    };
    let caller = |(updated, edge, is_resolved): (bool, Edge, bool)| Caller {
        symbol: edge.from.map(|holder| holder.symbol).unwrap_or_default(),
        file_path: edge.file_path,
        line: edge.line,
        calls: symbol.definition.symbol.clone(),
        updated,
        left_behind: symbol.breaks_calls && !updated,
        certainty: if is_resolved { "resolved" } else { "possible" },
    };
    Ok(edges.into_iter().map(caller).collect())
}

fn with_certainty(Edges { resolved, possible, .. }: Edges) -> impl Iterator<Item = (Edge, bool)> {
    resolved.into_iter().map(|edge| (edge, true)).chain(possible.into_iter().map(|edge| (edge, false)))
}

fn is_call_edited(change: &Change, edge: &Edge, name: &str) -> bool {
    let Some(File { versions, .. }) = change.files.iter().find(|file| file.path == edge.file_path) else {
        return false;
    };
    let lines: Vec<&str> = versions.new.iter().flat_map(|version| version.source.text.lines()).collect();
    let end = end_of_call(&lines, edge.line, name);
    // An argument that was only deleted leaves an empty run inside the call.
    versions.edits.iter().any(|(_, added)| added.start <= end && added.end > edge.line)
}

/// Each use that there was, at its line after the change, with whether the change dealt with it and whether it is sure.
fn uses_of_removed(
    symbol: &ChangedSymbol,
    name: &str,
    change: &Change,
    maps: &Maps,
) -> Result<Vec<(bool, Edge, bool)>> {
    const MOST_NAMESAKES: usize = 8;
    let Some(target) = Change::target(&maps.before, &symbol.definition)? else { return Ok(Vec::new()) };
    // It may have moved to another file or to a base class, where its uses still find it.
    let mut still_found = Vec::new();
    for namesake in maps.after.find(name).map_err(Error::msg)?.all.iter().take(MOST_NAMESAKES) {
        still_found.extend(with_certainty(maps.after.uses(namesake).map_err(Error::msg)?));
    }
    let mut uses = Vec::new();
    for (mut edge, is_resolved) in with_certainty(maps.before.uses(&target).map_err(Error::msg)?) {
        let mut is_gone = false;
        if let Some(file) = change.files.iter().find(|file| file.old_path == edge.file_path) {
            let holder = edge.from.as_ref().map(|holder| &holder.symbol);
            let is_holder =
                |it: &ChangedSymbol| it.how == How::Removed && Some(&it.definition.symbol) == holder;
            if file.versions.new.is_none() || file.symbols.iter().any(is_holder) {
                continue;
            }
            (edge.line, is_gone) = line_after(file, edge.line, name);
            edge.file_path.clone_from(&file.path);
        }
        let is_same_place = |(other, is_sure): &(Edge, bool)| {
            other.file_path == edge.file_path && other.line == edge.line && (*is_sure || !is_resolved)
        };
        let is_dealt_with = is_gone || still_found.iter().any(is_same_place);
        if !is_dealt_with || is_resolved && edge.role != "import" {
            uses.push((is_dealt_with, edge, is_resolved));
        }
    }
    Ok(uses)
}

/// Where an old line that had a name is now, and whether an edit took the name out of it.
fn line_after(file: &File, line: u32, name: &str) -> (u32, bool) {
    match file.versions.edits.iter().rfind(|(removed, _)| removed.start <= line) {
        Some((removed, added)) if removed.contains(&line) => {
            let has_name =
                |text: &str| text.split(|c: char| c != '_' && !c.is_alphanumeric()).any(|word| word == name);
            let lines = (1..).zip(file.versions.new.iter().flat_map(|version| version.source.text.lines()));
            let kept = lines.filter(|(number, _)| added.contains(number)).find(|(_, text)| has_name(text));
            kept.map_or((added.start, true), |(number, _)| (number, false))
        }
        _ => (file.versions.kept_line(line), false),
    }
}
