//! `trace_path` and `get_code_snippet`.

use std::collections::{HashSet, VecDeque};

use anyhow::Result;
use inquest_corpus::Fault;
use inquest_map::{Definition, Source, Target};
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::project::{Project, label, short_name};

const DEPTH: usize = 3;
const PAGE: usize = 100;
/// How many definitions a trace reaches in each direction. Each costs a query of the map.
const MOST_REACHED: usize = 2_000;
const RISKS: [&str; 4] = ["CRITICAL", "HIGH", "MEDIUM", "LOW"];

pub(super) fn path(project: &Project, arguments: &Arguments) -> Result<Value> {
    if arguments.text("mode").is_some_and(|mode| mode != "calls") {
        return Err(Fault::invalid(
            "the map traces only the mode \"calls\"; the others need codebase-memory-mcp",
        )
        .into());
    }
    let name = arguments.text("function_name").unwrap_or_default();
    let target = project.target(name)?;
    let direction = arguments.text("direction").unwrap_or("both");
    let bad_cursor = |_| Fault::invalid("give the `next_cursor` of the last reply as the `cursor`");
    let offset: usize = arguments.text("cursor").map_or(Ok(0), str::parse).map_err(bad_cursor)?;
    let limit = arguments.count("limit").unwrap_or(PAGE);
    let mut columns = vec!["name", "hop"];
    columns.extend(arguments.flag("risk_labels").then_some("risk"));

    let mut reply = json!({ "function": name, "direction": direction });
    for (key, is_inbound, other) in [("callees", false, "inbound"), ("callers", true, "outbound")] {
        if direction == other {
            continue;
        }
        let reached = reach(project, &target, is_inbound, arguments)?;
        reply[format!("{key}_total")] = reached.len().into();
        if reached.len() > offset.saturating_add(limit) {
            reply["next_cursor"] = (offset + limit).to_string().into();
        }
        if reached.len() > offset.saturating_add(limit) || reached.len() >= MOST_REACHED {
            reply["truncated"] = true.into();
        }
        let row = |(definition, hop): (Definition, usize)| {
            let risk = json!(RISKS[hop.min(RISKS.len()) - 1]);
            (definition, [json!(hop), risk][..columns.len() - 1].to_vec())
        };
        let rows = reached.into_iter().skip(offset).take(limit).map(row).collect();
        reply[key] = json!({ "cols": columns, "groups": project.groups(rows) });
    }
    Ok(reply)
}

/// Each definition with how many calls away it is, the nearest first.
fn reach(
    project: &Project,
    start: &Target,
    is_inbound: bool,
    arguments: &Arguments,
) -> Result<Vec<(Definition, usize)>> {
    let tests: HashSet<&str> = project
        .files(|_| !arguments.flag("include_tests"))
        .into_iter()
        .filter(|&file| project.snapshot.is_test(file))
        .map(|file| project.snapshot.path(file))
        .collect();
    let mut seen = HashSet::from([(start.definition().file_path, start.definition().line)]);
    let mut pending = VecDeque::from([(start.clone(), 1)]);
    let mut reached = Vec::new();
    while let Some((target, hop)) = pending.pop_front().filter(|_| reached.len() < MOST_REACHED) {
        for next in project.neighbours(&target, is_inbound)? {
            if tests.contains(next.file_path.as_str()) || !seen.insert((next.file_path.clone(), next.line)) {
                continue;
            }
            if hop < arguments.count("depth").unwrap_or(DEPTH) {
                pending.extend(project.target_at(&next)?.map(|target| (target, hop + 1)));
            }
            reached.push((next, hop));
        }
    }
    Ok(reached)
}

pub(super) fn snippet(project: &Project, arguments: &Arguments) -> Result<Value> {
    let target = project.target(arguments.text("qualified_name").unwrap_or_default())?;
    let it = target.definition();
    let (callers, callees) = (project.neighbours(&target, true)?, project.neighbours(&target, false)?);
    let mut reply = json!({
        "name": short_name(&it), "qualified_name": project.qualified_name(&it), "label": label(&it),
        "file_path": it.file_path, "start_line": it.line, "end_line": it.end_line, "source": project.source(&it)?,
        "callers": callers.len(), "callees": callees.len(),
    });
    if arguments.flag("include_neighbors") {
        reply["caller_names"] = callers.iter().map(short_name).collect();
        reply["callee_names"] = callees.iter().map(short_name).collect();
    }
    Ok(reply)
}
