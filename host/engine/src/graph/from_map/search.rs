//! `search_graph` and `search_code`.

use std::collections::BTreeMap;

use anyhow::Result;
use inquest_corpus::Fault;
use inquest_index::Query;
use inquest_map::{Definition, Source};
use regex::Regex;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::project::{Project, label, lines, read, short_name};

const SYMBOLS: usize = 50;
const RESULTS: usize = 10;
/// How many chunks a search by words looks through.
const CHUNKS: usize = 100;
/// Each degree costs a query of the map.
const MOST_FILTERED_BY_DEGREE: usize = 2_000;
const LONGEST_LINE: usize = 300;

pub(super) fn graph(project: &Project, arguments: &Arguments) -> Result<Value> {
    let (offset, limit) =
        (arguments.count("offset").unwrap_or(0), arguments.count("limit").unwrap_or(SYMBOLS));
    let has_label = |it: &Definition| arguments.text("label").is_none_or(|wanted| label(it) == wanted);
    let words = arguments.text("query").into_iter().chain(arguments.texts("semantic_query"));
    let words = Vec::from_iter(words).join(" ");
    if !words.is_empty() {
        let mut found = by_words(project, words, arguments.text("file_pattern"))?;
        found.retain(|(definition, _)| has_label(definition));
        let row = |(it, score): &(Definition, f64)| {
            json!([project.qualified_name(it), label(it), it.file_path, lines(it), -score])
        };
        let rows: Vec<Value> = found.iter().skip(offset).take(limit).map(row).collect();
        return Ok(json!({
            "total": found.len(), "search_mode": "bm25", "cols": ["qn", "label", "file", "lines", "rank"],
            "has_more": offset + rows.len() < found.len(), "rows": rows,
        }));
    }

    let (names, files) = (arguments.regex("name_pattern")?, arguments.file_pattern()?);
    let is_wanted =
        |it: &Definition| has_label(it) && names.as_ref().is_none_or(|names| names.is_match(short_name(it)));
    let mut found = Vec::new();
    if arguments.text("label") == Some("Route") {
        let routes = read(project.map.all_of_kind("route"))?.resolved.into_iter().map(|edge| edge.to);
        found.extend(routes.filter(|it| is_wanted(it) && files.keeps(&it.file_path)));
    } else {
        for file in project.files(|path| files.keeps(path)) {
            found.extend(project.definitions_in(file)?.into_iter().filter(is_wanted));
        }
    }
    let found = within_degrees(project, found, arguments)?;
    let mut rows = Vec::new();
    for definition in found.iter().skip(offset).take(limit) {
        let [inbound, outbound] = project.degrees(definition)?;
        rows.push((
            definition.clone(),
            vec![json!(label(definition)), json!(lines(definition)), json!(inbound), json!(outbound)],
        ));
    }
    let mut reply = json!({
        "total": found.len(), "count": rows.len(), "cols": ["name", "label", "lines", "in", "out"],
        "has_more": offset + rows.len() < found.len(), "groups": project.groups(rows),
    });
    if !arguments.texts("fields").is_empty() {
        reply["not_answered"] = json!(["fields"]);
    }
    Ok(reply)
}

fn by_words(project: &Project, text: String, files: Option<&str>) -> Result<Vec<(Definition, f64)>> {
    let paths = Vec::from_iter(files.map(str::to_owned));
    let mut found: Vec<(Definition, f64)> = Vec::new();
    for hit in project.snapshot.search(&Query { text, limit: CHUNKS, paths, ..Query::default() })? {
        let named = read(project.map.find(&format!("{}:{}", hit.chunk.path, hit.chunk.name)))?;
        let definition = named.all.first().map(|target| target.definition());
        found.extend(
            definition.filter(|it| found.iter().all(|(known, _)| known != it)).map(|it| (it, hit.score)),
        );
    }
    Ok(found)
}

fn within_degrees(project: &Project, all: Vec<Definition>, arguments: &Arguments) -> Result<Vec<Definition>> {
    let (least, most) = (arguments.count("min_degree"), arguments.count("max_degree"));
    if least.or(most).is_none() {
        return Ok(all);
    }
    if all.len() > MOST_FILTERED_BY_DEGREE {
        let message = format!(
            "{} symbols match, and the map filters up to {MOST_FILTERED_BY_DEGREE} by degree; give a `filePattern` or a `label`",
            all.len()
        );
        return Err(Fault::invalid(message).into());
    }
    let mut kept = Vec::new();
    for definition in all {
        let degree: usize = project.degrees(&definition)?.iter().sum();
        kept.extend(
            (least.unwrap_or(0)..=most.unwrap_or(usize::MAX)).contains(&degree).then_some(definition),
        );
    }
    Ok(kept)
}

/// The lines that match, by the definition that holds them.
#[derive(Default)]
struct Matches {
    in_definitions: Vec<(Definition, Vec<u32>)>,
    /// Each is a file, a line and its text.
    elsewhere: Vec<Value>,
    files: Vec<String>,
    folders: BTreeMap<String, usize>,
    lines: usize,
}

pub(super) fn code(project: &Project, arguments: &Arguments) -> Result<Value> {
    let literal = || Regex::new(&regex::escape(arguments.text("pattern").unwrap_or_default()));
    let pattern = if arguments.flag("regex") { arguments.regex("pattern")? } else { None };
    let found = matches(project, &pattern.map_or_else(literal, Ok)?, arguments)?;
    let limit = arguments.count("limit").unwrap_or(RESULTS);
    let mut reply = json!({
        "directories": found.folders, "total_grep_matches": found.lines,
        "total_results": found.in_definitions.len(), "raw_match_count": found.elsewhere.len(),
    });
    let mode = arguments.text("mode");
    if mode == Some("files") {
        reply["files"] = json!(found.files);
        return Ok(reply);
    }
    let mut columns = vec!["qn", "label", "file", "lines", "matches", "in", "out"];
    columns.extend((mode == Some("full")).then_some("source"));
    let mut rows = Vec::new();
    for (it, matches) in found.in_definitions.iter().take(limit) {
        let [inbound, outbound] = project.degrees(it)?;
        let mut row = vec![
            json!(project.qualified_name(it)),
            json!(label(it)),
            json!(it.file_path),
            json!(lines(it)),
            json!(matches),
            json!(inbound),
            json!(outbound),
        ];
        if mode == Some("full") {
            row.push(json!({ "source": project.source(it)? }));
        }
        rows.push(row);
    }
    reply["cols"] = json!(columns);
    reply["rows"] = json!(rows);
    reply["raw_matches"] = json!({ "cols": ["file", "line", "content"], "rows": found.elsewhere[..limit.min(found.elsewhere.len())] });
    Ok(reply)
}

fn matches(project: &Project, pattern: &Regex, arguments: &Arguments) -> Result<Matches> {
    let (files, paths) = (arguments.file_pattern()?, arguments.regex("path_filter")?);
    let mut found = Matches::default();
    for file in
        project.files(|path| files.keeps(path) && paths.as_ref().is_none_or(|paths| paths.is_match(path)))
    {
        let (path, text) = (project.snapshot.path(file), read(Source::text(project.snapshot, file))?);
        let matching: Vec<(u32, &str)> =
            (1..).zip(text.lines()).filter(|(_, line)| pattern.is_match(line)).collect();
        if matching.is_empty() {
            continue;
        }
        found.files.push(path.to_owned());
        found.lines += matching.len();
        *found.folders.entry(path[..path.find('/').map_or(0, |end| end + 1)].to_owned()).or_default() += 1;
        let definitions = project.definitions_in(file)?;
        for (line, text) in matching {
            let started = &definitions[..definitions.partition_point(|it| it.line <= line)];
            match (started.iter().rfind(|it| it.end_line >= line), found.in_definitions.last_mut()) {
                (None, _) => found.elsewhere.push(json!([
                    path,
                    line,
                    String::from_iter(text.chars().take(LONGEST_LINE))
                ])),
                (Some(holder), Some((last, lines))) if last == holder => lines.push(line),
                (Some(holder), _) => found.in_definitions.push((holder.clone(), vec![line])),
            }
        }
    }
    Ok(found)
}
