//! Catches the calls and replies in which the program would report a success that is none.

use serde_json::Value;

use crate::{Call, Candidate, Error, Object, items, text, warn};

const MOST_CANDIDATES: usize = 50;
/// `search_code` reads no more matching lines than this.
const MOST_MATCHES: u64 = 500;

/// Refuses arguments that are each valid, and of which the program would ignore one.
pub(crate) fn admit(Call { tool, arguments }: &Call) -> Result<(), String> {
    let has = |key: &str| arguments.contains_key(key);
    let mode = text(arguments, "mode");
    let fault = match tool.name {
        "search_graph" if has("query") && has("name_pattern") => "give `query` or `namePattern`, not both",
        "search_graph" if text(arguments, "name_pattern").is_some_and(is_unclosed) => {
            "`namePattern` is a regex with an unclosed ( or [; close it, or put \\ before it"
        }
        "detect_changes" if has("since") && has("base_branch") => "give `since` or `baseBranch`, not both",
        "manage_adr" if has("content") != (mode == Some("update")) => {
            "`content` and the mode \"update\" go together; give both or neither"
        }
        "index_repository" if has("target_projects") != (mode == Some("cross-repo-intelligence")) => {
            "`targetProjects` and the mode \"cross-repo-intelligence\" go together; give both or neither"
        }
        _ => return Ok(()),
    };
    Err(fault.to_owned())
}

/// The commonest way for a regex to be invalid, which the program answers with no results.
fn is_unclosed(pattern: &str) -> bool {
    let (mut open, mut characters) = (0_usize, pattern.chars());
    while let Some(character) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            '[' if !characters.any(|c| c == ']') => return true,
            '(' => open += 1,
            ')' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    open > 0
}

/// Turns a misleading success into an error, or adds a warning to it.
pub(crate) fn review(Call { tool, arguments }: &Call, reply: &mut Object) -> Result<(), Error> {
    let number = |object: &Object, key: &str| object.get(key).and_then(Value::as_u64);
    let warning = match tool.name {
        "trace_path" | "get_code_snippet" if text(reply, "status") == Some("ambiguous") => {
            let name = text(arguments, "function_name").or(text(arguments, "qualified_name"));
            return Err(ambiguous(name.unwrap_or_default(), reply));
        }
        "trace_path" if reply.contains_key("truncated") && !reply.contains_key("next_cursor") => {
            "There are more; raise `limit` to see them."
        }
        "detect_changes" if reply.contains_key("base") && !reply.contains_key("merge_base") => {
            if let Some(named) = text(arguments, "since").or(text(arguments, "base_branch")) {
                return Err(Error::UnknownRef(named.to_owned()));
            }
            "There is no branch `main` to compare with, so commits are left out; give `since`."
        }
        "query_graph" if number(arguments, "max_rows") == Some(items(reply, "rows").len() as u64) => {
            "There may be more rows; raise `maxRows` to see them."
        }
        "search_code" if number(reply, "total_grep_matches") >= Some(MOST_MATCHES) => {
            "The search stopped early, so the totals are lower bounds; narrow it."
        }
        "ingest_traces" => {
            reply.insert("stored".to_owned(), false.into());
            "The traces were counted and not stored, so the graph is unchanged."
        }
        _ => return Ok(()),
    };
    warn(reply, warning.to_owned());
    Ok(())
}

fn ambiguous(name: &str, reply: &Object) -> Error {
    let candidate = |suggestion: &Value| {
        Some(Candidate {
            qualified_name: suggestion["qualified_name"].as_str()?.to_owned(),
            path: suggestion["file_path"].as_str().unwrap_or_default().to_owned(),
        })
    };
    let candidates = items(reply, "suggestions").iter().filter_map(candidate).take(MOST_CANDIDATES).collect();
    Error::Ambiguous { name: name.to_owned(), candidates }
}
