//! Makes questions to start from out of a repository's own names, so that each has an answer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use inquest_map::{Definition, Map, Query};
use serde::Serialize;

use super::parts::{Structure, related};
use crate::repository::Readable;

/// The questions are about this many of the main parts.
const PARTS_ASKED_ABOUT: usize = 6;
/// A shorter name, such as `get`, tells a newcomer nothing.
const SHORTEST_NAME: usize = 6;
/// Finding the tests of a definition takes the longest.
const TRIES_FOR_TESTED: usize = 4;

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Starter {
    pub question: String,
    /// Such as `flow` or `people`.
    pub kind: &'static str,
}

pub fn starters(opened: &dyn Readable, structure: &Structure) -> Result<Vec<Starter>> {
    let map = Map::new(opened.snapshot());
    let main_parts = || structure.parts.iter().take(PARTS_ASKED_ABOUT);
    let definitions = || main_parts().flat_map(|part| &part.definitions).filter(|it| has_telling_name(it));

    // Where most happens, and what most others rely on.
    let mut busiest: Option<(usize, &Definition)> = None;
    let mut callers = BTreeMap::<String, usize>::new();
    for function in definitions().filter(|it| it.kind != "class") {
        let mut callees =
            Vec::from_iter(related(&map, Query::Callees, function)?.into_iter().map(|it| it.to));
        callees.retain(|callee| matches!(callee.kind.as_str(), "function" | "method"));
        callees.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        callees.dedup();
        if callees.len() > busiest.map_or(0, |(most, _)| most) {
            busiest = Some((callees.len(), function));
        }
        for callee in callees.into_iter().filter(has_telling_name) {
            *callers.entry(callee.symbol).or_default() += 1;
        }
    }
    let most_called = callers.into_iter().min_by_key(|(symbol, callers)| Reverse((*callers, symbol.len())));
    let explained = definitions().find(|it| busiest.is_none_or(|(_, other)| other != *it));

    let mut starters = Vec::new();
    let mut ask =
        |kind, question: Option<String>| starters.extend(question.map(|question| Starter { question, kind }));
    ask("flow", busiest.map(|(_, it)| format!("What happens when `{}` runs?", it.symbol)));
    ask("explain", explained.map(|it| format!("What does `{}` do?", it.symbol)));
    ask("callers", most_called.map(|(symbol, _)| format!("Who calls `{symbol}`?")));
    for definition in definitions().filter(|it| Some(*it) != explained).take(TRIES_FOR_TESTED) {
        if !related(&map, Query::Tests, definition)?.is_empty() {
            ask("tested", Some(format!("Which tests cover `{}`?", definition.symbol)));
            break;
        }
    }
    if opened.has_history() {
        let paths = Vec::from_iter(
            main_parts().map(|it| format!("{}{}", it.path, if it.is_folder { "/" } else { "" })),
        );
        ask("change", paths.first().map(|path| format!("What changed recently in {path}?")));
        ask("people", paths.get(1).or(paths.first()).map(|path| format!("Who knows {path} best?")));
    }
    Ok(starters)
}

fn has_telling_name(definition: &Definition) -> bool {
    let own_name = definition.symbol.rsplit('.').next().unwrap_or_default();
    definition.symbol.len() >= SHORTEST_NAME
        && !own_name.starts_with('_')
        && !definition.symbol.contains([' ', '`'])
}
