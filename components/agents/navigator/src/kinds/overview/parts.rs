//! Finds the main parts of a folder or a file, with a line for each.

use std::cmp::Reverse;

use inquest_sdk::map::Part;
use inquest_sdk::{Host, Span};

use super::describe::{self, file_name};
use super::summary;
use crate::search::{Citation, Search, request};

const MOST_PARTS: usize = 10;
const MOST_DEFINITIONS: usize = 16;
const MOST_USES_NAMED: usize = 3;
/// A folder such as `src` that holds this share of the source is looked into, up to this many times.
const NEARLY_ALL: f32 = 0.7;
const DEEPEST: usize = 6;
/// The part to read first is at most this many times smaller than the weightiest.
const SMALLEST_HUB: u32 = 20;

pub fn of_file(search: &Search<impl Host>, path: &str) -> Result<Vec<Citation>, String> {
    let listing = search
        .ask_map_once(inquest_sdk::map::Request { limit: 1_000, ..request("outline", "", path.to_owned()) })?
        .unwrap_or_default();
    let mut definitions = listing.definitions;
    definitions.retain(|it| it.kind != "field" && it.kind != "test");
    definitions
        .sort_by_key(|it| (it.symbol.matches('.').count(), Reverse(it.end_line.saturating_sub(it.line))));
    definitions.truncate(MOST_DEFINITIONS);
    definitions.sort_by_key(|it| it.line);
    Ok(definitions.iter().map(|it| Citation::of(&listing.repository, it, "holds")).collect())
}

pub fn of_folder(search: &Search<impl Host>, folder: &str) -> Result<Vec<Citation>, String> {
    let mut folder = folder.to_owned();
    for _ in 0..DEEPEST {
        let parts = search.host.parts("", &folder, false)?;
        let whole: u32 = parts.iter().map(|part| part.source_lines).sum();
        let holds_nearly_all =
            |part: &Part| part.is_folder && part.source_lines as f32 > whole as f32 * NEARLY_ALL;
        let Some(inner) = parts.into_iter().find(holds_nearly_all) else { break };
        folder = inner.path;
    }
    let all = search.host.parts("", &folder, true)?;
    let users = |part: &Part| all.iter().filter(|other| other.uses.contains(&part.path)).count();
    let has_source = all.iter().any(|part| part.source_lines > 0);
    let mut parts = Vec::from_iter(all.iter().filter(|part| part.source_lines > 0 || !has_source));
    parts.sort_by_key(|part| Reverse(part.source_lines as usize * (2 + users(part).min(4))));
    parts.truncate(MOST_PARTS);
    // The part that uses most of the others shows how they fit together, so it is the one to read first.
    let is_sizeable = |at: &usize| parts[*at].source_lines >= parts[0].source_lines / SMALLEST_HUB;
    if let Some(hub) = (0..parts.len()).filter(is_sizeable).min_by_key(|&at| Reverse(parts[at].uses.len())) {
        parts[..=hub].rotate_right(1);
    }

    let mut speakers = Vec::new();
    for part in &parts {
        speakers.push(if part.is_folder { speaker(search, part)? } else { part.path.clone() });
    }
    let summaries = summary::of_files(search, &Vec::from_iter(speakers.iter().map(String::as_str)))?;
    let cite = |(part, span): (&Part, Option<Span>)| {
        Some(Citation { span: span?, reason: "part", subject: caption(part) })
    };
    Ok(parts.into_iter().zip(summaries).filter_map(cite).collect())
}

/// The file that describes a folder, or else its largest. One with no source of its own is spoken for by its largest folder.
fn speaker(search: &Search<impl Host>, folder: &Part) -> Result<String, String> {
    let entries = search.host.parts("", &folder.path, false)?;
    let has_words = |path: &&str| {
        entries.iter().any(|it| it.path == *path && (it.source_lines > 3 || it.purpose != "source"))
    };
    if let Some(path) = describe::speakers(&entries).into_iter().find(has_words) {
        return Ok(path.to_owned());
    }
    match entries.iter().max_by_key(|it| (it.source_lines > 3, !it.is_folder, it.source_lines)) {
        Some(inner) if inner.is_folder => speaker(search, inner),
        largest => Ok(largest.map(|it| it.path.clone()).unwrap_or_default()),
    }
}

/// Such as "shop/pay/ (12 files; uses money, orders)".
fn caption(part: &Part) -> String {
    let (count, unit) = if part.is_folder { (part.files, "file") } else { (part.source_lines, "line") };
    let size = format!("{count} {unit}{}", if count == 1 { "" } else { "s" });
    let used = Vec::from_iter(part.uses.iter().take(MOST_USES_NAMED).map(|path| file_name(path)));
    let uses = if used.is_empty() { String::new() } else { format!("; uses {}", used.join(", ")) };
    format!("{}{} ({size}{uses})", part.path, if part.is_folder { "/" } else { "" })
}
