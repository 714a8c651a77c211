//! Catches the replies in which the program reports a success that would mislead.

use serde_json::Value;

use crate::json::{Object, items, text, warn};
use crate::{Call, Candidate, Error};

const MOST_CANDIDATES: usize = 50;
/// `search_code` reads no more matching lines than this.
const MOST_MATCHES: u64 = 500;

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
