//! Finds the main parts of a repository or a folder, and which of them use which.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Error, Result};
use inquest_map::{Definition, Map, Query};
use inquest_pipeline::map::Part;
use serde::Serialize;

use crate::repository::Readable;

const MOST_PARTS: usize = 12;
/// A folder such as `src` that holds this share of the source is looked into.
const NEARLY_ALL: f32 = 0.7;
/// Of each part, the largest definitions in this many of its longest files stand for it.
const FILES_READ: usize = 8;
const DEFINITIONS_READ: usize = 12;

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Structure {
    /// The folder that the parts are in. Empty for the root.
    pub folder: String,
    /// The largest first, counting what uses them.
    pub parts: Vec<MainPart>,
    /// How many parts of that folder hold source.
    pub total_parts: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct MainPart {
    pub path: String,
    pub is_folder: bool,
    pub files: u32,
    pub source_lines: u32,
    /// The others that it imports or calls, the most used first. A large part is sampled.
    pub uses: Vec<String>,
    /// Its largest functions and types.
    #[serde(skip)]
    pub(super) definitions: Vec<Definition>,
}

pub fn structure(opened: &dyn Readable, folder: &str) -> Result<Structure> {
    let folder = folder_of_source(opened, folder)?;
    let mut all = opened.snapshot().parts(&folder, true)?;
    all.retain(|part| part.source_lines > 0);
    let users = |part: &Part| all.iter().filter(|other| other.uses.contains(&part.path)).count();
    let mut main = Vec::from_iter(&all);
    main.sort_by_cached_key(|part| Reverse(part.source_lines as usize * (2 + users(part).min(4))));
    main.truncate(MOST_PARTS);

    let paths = Vec::from_iter(main.iter().map(|part| part.path.as_str()));
    let map = Map::new(opened.snapshot());
    let mut parts = Vec::new();
    for Part { path, is_folder, files, source_lines, uses, .. } in main.into_iter().cloned() {
        let definitions = largest_definitions(opened, &map, &path)?;
        let mut uses = Vec::from_iter(uses.into_iter().filter(|used| paths.contains(&used.as_str())));
        // The files of one Go or Java package use each other with no import, and only the map follows some imports.
        for called in parts_called(&map, &definitions, &paths)? {
            if called != path && !uses.contains(&called) {
                uses.push(called);
            }
        }
        parts.push(MainPart { path, is_folder, files, source_lines, uses, definitions });
    }
    Ok(Structure { folder, parts, total_parts: all.len() })
}

fn folder_of_source(opened: &dyn Readable, start: &str) -> Result<String> {
    let mut folder = start.trim_matches('/').to_owned();
    loop {
        let parts = opened.snapshot().parts(&folder, false)?;
        let whole: f32 = parts.iter().map(|part| part.source_lines as f32).sum();
        match parts.into_iter().find(|part| part.is_folder && part.source_lines as f32 > whole * NEARLY_ALL) {
            Some(inner) => folder = inner.path,
            None => return Ok(folder),
        }
    }
}

fn largest_definitions(opened: &dyn Readable, map: &Map, part: &str) -> Result<Vec<Definition>> {
    let mut definitions = Vec::new();
    for file in opened.snapshot().longest_sources(part, FILES_READ) {
        definitions.extend(map.definitions_in(file).map_err(Error::msg)?);
    }
    definitions.retain(|it| {
        matches!(it.kind.as_str(), "function" | "method" | "class") && !it.symbol.starts_with("tests.")
    });
    definitions.sort_by_key(|it| Reverse(it.end_line.saturating_sub(it.line)));
    definitions.truncate(DEFINITIONS_READ);
    Ok(definitions)
}

fn parts_called(map: &Map, callers: &[Definition], parts: &[&str]) -> Result<Vec<String>> {
    let mut calls = BTreeMap::<&str, usize>::new();
    for caller in callers {
        for callee in related(map, Query::Callees, caller)?.into_iter().map(|edge| edge.to.file_path) {
            if let Some(part) = parts.iter().find(|part| std::path::Path::new(&callee).starts_with(part)) {
                *calls.entry(part).or_default() += 1;
            }
        }
    }
    let mut called = Vec::from_iter(calls);
    called.sort_by_key(|(_, calls)| Reverse(*calls));
    Ok(called.into_iter().map(|(part, _)| part.to_owned()).collect())
}

/// The resolved edges that a query finds for a definition.
pub(super) fn related(map: &Map, query: Query, definition: &Definition) -> Result<Vec<inquest_map::Edge>> {
    let place = format!("{}:{}", definition.file_path, definition.line);
    Ok(map.answer(query, &place, None).map_err(Error::msg)?.unwrap_or_default().edges.resolved)
}
