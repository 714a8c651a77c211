//! Looks things up in the files: by words, by pattern, by place, and on the map.

use inquest_sdk::map::{Part, Request};
use inquest_sdk::{Evidence, Host, Pattern, Query, Span, words};

use super::look_up::{Item, LookUp};
use super::place::{Place, first_line, split_repository};
use crate::search::{ALL, Search, request};

const HITS: u32 = 8;
/// Of a search's hits, these first ones show some lines, and the rest only their places.
const HITS_WITH_LINES: usize = 4;
const LINES_OF_HIT: usize = 8;
const MATCHING_LINES: u32 = 60;
/// How much is read of a file when no lines are given, and when they are.
const START_OF_FILE: u32 = 120;
const LONGEST_READ: u32 = 300;
const MAP_QUERIES: [&str; 6] = ["callers", "callees", "uses", "implementers", "tests", "impact"];

pub fn paths(search: &Search<impl Host>, path: &str) -> Vec<String> {
    let (_, path) = split_repository(search, path);
    Vec::from_iter(Some(path.to_owned()).filter(|path| !path.is_empty() && path != "."))
}

pub fn search(search: &Search<impl Host>, text: &str, path: &str) -> Result<LookUp, String> {
    let paths = paths(search, path);
    let per_file = paths.is_empty().then_some(3);
    let hits = search.host.find(&Query {
        text: text.to_owned(),
        limit: HITS,
        paths,
        per_file,
        ..Query::default()
    })?;
    let summary = Some(format!("the best {} matches", hits.len()));
    let mut items = Vec::new();
    for (place, hit) in hits.into_iter().enumerate() {
        let excerpt = best_lines(&hit, text);
        if place >= HITS_WITH_LINES || excerpt.content != hit.content {
            items.push(Item::Place(hit));
        }
        items.extend((place < HITS_WITH_LINES).then_some(Item::Lines(excerpt, "")));
    }
    Ok(LookUp { items, summary, ..LookUp::default() })
}

/// The few lines in a row that have the most of these words.
fn best_lines(hit: &Evidence, text: &str) -> Evidence {
    let wanted = words::terms(text);
    let lines = Vec::from_iter(hit.content.as_deref().unwrap_or_default().lines());
    if lines.len() <= LINES_OF_HIT {
        return hit.clone();
    }
    let scores =
        Vec::from_iter(lines.iter().map(|line| words::terms(line).intersection(&wanted).count().pow(2)));
    let windows = scores.windows(LINES_OF_HIT).enumerate().rev();
    let best = windows.max_by_key(|(_, window)| window.iter().sum::<usize>() * 2 + window[2]);
    let start = best.map_or(0, |(start, _)| start);
    Evidence {
        start_line: hit.start_line + start as u32,
        end_line: hit.start_line + (start + LINES_OF_HIT - 1) as u32,
        content: Some(lines[start..start + LINES_OF_HIT].join("\n")),
        name: String::new(),
        ..hit.clone()
    }
}

pub fn grep(search: &Search<impl Host>, expression: &str, path: &str) -> Result<LookUp, String> {
    let mut pattern = Pattern {
        expression: expression.to_owned(),
        ignores_case: false,
        paths: paths(search, path),
        limit: MATCHING_LINES,
    };
    let mut found = search.host.grep(&pattern)?;
    if found.total == 0 && !found.is_cut_short {
        pattern.ignores_case = true;
        found = search.host.grep(&pattern)?;
    }
    let mut counts = format!("lines, in {} files", found.files);
    if pattern.ignores_case {
        counts += ", ignoring case";
    }
    if found.is_cut_short {
        counts += ", until time ran out";
    }
    let items = found.lines.into_iter().map(|line| Item::Lines(line, "")).collect();
    Ok(LookUp::of(items, found.total as usize, counts))
}

pub fn read(search: &Search<impl Host>, target: &str) -> Result<LookUp, String> {
    let Place { mut span, is_whole_file, others } = Place::find(search, target)?;
    let most = if is_whole_file { START_OF_FILE } else { LONGEST_READ };
    span.end_line = span.end_line.min(span.start_line.saturating_add(most - 1));
    let every_line =
        Pattern { expression: "^".to_owned(), ignores_case: false, paths: vec![span.path.clone()], limit: 0 };
    let total = search.host.grep(&every_line)?.total;
    let Some(lines) = search.host.lines(std::slice::from_ref(&span))?.pop().flatten() else {
        return Err(format!("{} has only {total} lines", span.path));
    };
    Ok(LookUp {
        summary: Some(format!("lines {}-{} of {total}", lines.start_line, lines.end_line)),
        items: vec![Item::Lines(lines, "")],
        gaps: Vec::from_iter((!others.is_empty()).then(|| format!("Also defined at {}", others.join(", ")))),
        ..LookUp::default()
    })
}

pub fn outline(search: &Search<impl Host>, path: &str) -> Result<LookUp, String> {
    let (repository, path) = split_repository(search, path);
    let Some(file) = first_line(search, repository, path)? else {
        let folder = if path == "." { "" } else { path.trim_end_matches('/') };
        let parts = search.host.parts(repository, folder, false)?;
        if parts.is_empty() {
            return Err(format!("there is no file or folder `{path}`"));
        }
        return Ok(LookUp::of(parts.iter().map(describe_part).map(Item::Fact).collect(), 0, "entries"));
    };
    let asked = Request { limit: 2 * ALL, ..request("outline", &file.repository, file.path.clone()) };
    let listing = search.ask_map_once(asked)?.unwrap_or_default();
    if listing.definitions.is_empty() {
        return sections(search, file);
    }
    let entries =
        listing.definitions.iter().map(|it| Item::Fact(format!("{}-{} {}", it.line, it.end_line, it.symbol)));
    Ok(LookUp::of(entries.collect(), listing.resolved as usize, "definitions"))
}

/// The headings of a page of docs.
fn sections(search: &Search<impl Host>, file: Evidence) -> Result<LookUp, String> {
    let pattern = Pattern {
        expression: "^(#{1,4}|={1,4}) ".to_owned(),
        ignores_case: false,
        paths: vec![file.path],
        limit: ALL,
    };
    let found = search.host.grep(&pattern)?;
    let items = found.lines.into_iter().map(|line| Item::Lines(Evidence { name: String::new(), ..line }, ""));
    Ok(LookUp::of(items.collect(), found.total as usize, "headings"))
}

fn describe_part(part: &Part) -> String {
    if part.is_folder {
        format!("{}/ ({} files, {})", part.path, part.files, part.purpose)
    } else {
        part.path.clone()
    }
}

pub fn map(search: &Search<impl Host>, query: &str, target: &str) -> Result<LookUp, String> {
    if !MAP_QUERIES.contains(&query) {
        return Err(format!("`query` must be one of {}", MAP_QUERIES.join(", ")));
    }
    let (repository, target) = split_repository(search, target);
    let listing = search.ask_map_once(request(query, repository, target.to_owned()))?;
    let listing = listing.ok_or_else(|| format!("nothing is called `{target}`; try grep"))?;
    let spans = Vec::from_iter(listing.edges.iter().map(|edge| Span {
        repository: listing.repository.clone(),
        path: edge.path.clone(),
        start_line: edge.line,
        end_line: edge.line,
    }));
    let lines = search.host.lines(&spans)?.into_iter().zip(&listing.edges);
    let items = lines
        .filter_map(|(line, edge)| Some(Item::Lines(line?, if edge.is_resolved { "" } else { "possible" })));

    let mut counts = format!("lines: {} resolved, {} possible", listing.resolved, listing.possible);
    if let Some(it) = &listing.target {
        counts += &format!(", for {} at {}:{}", it.symbol, it.path, it.line);
    }
    if listing.is_cut_short {
        counts += ", and there may be more";
    }
    let mut look_up = LookUp::of(items.collect(), (listing.resolved + listing.possible) as usize, counts);
    let others = listing.others.iter().filter(|_| listing.is_ambiguous).take(5);
    look_up.gaps.extend(others.map(|it| format!("It could also mean {}:{}", it.path, it.symbol)));
    Ok(look_up)
}
