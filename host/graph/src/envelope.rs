//! Reads what the program printed: a reply in its envelope, or the reason that there is none.

use serde_json::Value;

use crate::json::{Object, items, object, text};
use crate::process::Output;
use crate::{Error, truncate};

const LONGEST_REASON: usize = 1_000;

/// The envelope is the JSON object that the program wraps a reply in. Its `isError` says whether the tool
/// failed. The exit code does not, since releases differ on it.
pub(crate) fn open(output: Output) -> Result<Object, Error> {
    let Ok(mut envelope) = serde_json::from_slice::<Object>(&output.stdout) else {
        return Err(unusable(output));
    };
    let failed = envelope.get("isError") == Some(&Value::Bool(true));
    let structured = envelope.remove("structuredContent");
    let printed = items(&envelope, "content").iter().find_map(|part| part["text"].as_str());
    let reply = match (structured, printed) {
        (Some(Value::Object(reply)), _) => reply,
        (_, Some(printed)) => serde_json::from_str(printed)
            .unwrap_or_else(|_| object([(if failed { "error" } else { "text" }, printed.into())])),
        _ => return Err(unusable(output)),
    };
    match (failed, output.status.success()) {
        (true, _) => Err(tool_error(output, reply)),
        (false, true) => Ok(reply),
        (false, false) => Err(unusable(output)),
    }
}

pub(crate) fn first_line(output: Output) -> Result<String, Error> {
    let printed = String::from_utf8_lossy(&output.stdout);
    match printed.lines().next().filter(|_| output.status.success()) {
        Some(line) => Ok(clipped(line)),
        None => Err(unusable(output)),
    }
}

fn tool_error(Output { argv, status, .. }: Output, mut details: Object) -> Error {
    let mut take = |key| {
        let said = text(&details, key).map(clipped)?;
        details.shift_remove(key);
        Some(said)
    };
    let what = take("error").or_else(|| take("status")).unwrap_or_else(|| "the tool failed".to_owned());
    let message = match take("hint") {
        Some(hint) => format!("{}. {hint}", what.trim_end_matches('.')),
        None => what,
    };
    truncate(&mut details, LONGEST_REASON);
    Error::Tool { argv, exit_code: status.code(), message, details: Box::new(details) }
}

fn unusable(Output { argv, status, stdout, stderr }: Output) -> Error {
    let stderr = String::from_utf8_lossy(&stderr);
    let is_log_line =
        |line: &&str| ["level=info", "level=debug", "hint:"].iter().any(|start| line.starts_with(start));
    let complaints = stderr.lines().filter(|line| !is_log_line(line)).collect::<Vec<_>>().join(" ");
    let start = String::from_utf8_lossy(&stdout[..stdout.len().min(120)]);
    let reason = match (complaints.trim(), start.trim()) {
        ("", "") => "it printed nothing".to_owned(),
        ("", start) => format!("its output starts {start:?}"),
        (complaints, _) => clipped(complaints),
    };
    Error::Broken { argv, exit_code: status.code(), reason }
}

fn clipped(text: &str) -> String {
    text.trim().chars().take(LONGEST_REASON).collect()
}
