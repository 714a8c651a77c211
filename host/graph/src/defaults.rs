//! Asks every release of the program for whole replies, as JSON.
//!
//! From 0.11 on it prints text, and cuts its replies short, unless it is told otherwise. Earlier releases ignore
//! the keys that they do not know.

use serde_json::{Value, json};

use crate::json::{Object, object};

/// What `check_index_coverage` takes in one call.
pub(crate) const MOST_PATHS: usize = 128;
/// The program's own ceilings. A reply is cut to the user's size afterwards.
const MOST_TOKENS: u32 = 1_000_000;
const MOST_ROWS: u32 = 100_000;

/// A key that the caller gave stays as it is.
pub(crate) fn with_defaults(tool: &str, arguments: &Object) -> Object {
    let wants_details = arguments.get("include_details") == Some(&Value::Bool(true));
    let tokens = ("max_output_tokens", json!(MOST_TOKENS));
    let mut all = match tool {
        "list_projects" if wants_details => object([("detail", json!("stats"))]),
        "check_index_coverage" => object([("path_limit", json!(MOST_PATHS))]),
        "query_graph" => object([("max_rows", json!(MOST_ROWS)), tokens]),
        "detect_changes" => object([("changed_limit", json!(5_000)), ("module_limit", json!(256)), tokens]),
        "search_code" => object([("source_max_lines", json!(200)), tokens]),
        "search_graph" | "trace_path" => object([tokens]),
        "get_code_snippet" => object([("source_mode", json!("full"))]),
        "get_graph_schema" => object([("diagnostics", json!("full")), ("limit", json!(500))]),
        "manage_adr" => object([("mode", json!("get"))]),
        _ => Object::new(),
    };
    all.extend(arguments.clone());
    all.insert("format".to_owned(), "json".into());
    all
}
