//! The tools that the model is given, and which look-up each call makes.

use inquest_sdk::conversation::{Tool, ToolCall};
use inquest_sdk::serde_json::{self, Value, json};
use inquest_sdk::{Case, CaseFile, Host, schema};

use super::look_up::LookUp;
use super::{history, source};
use crate::search::Search;

pub const DONE: &str = "done";

struct Definition {
    name: &'static str,
    description: &'static str,
    /// All are texts. Those after the first `required` may be left out.
    parameters: &'static [&'static str],
    required: usize,
    grant: &'static str,
}

const LOOK_UPS: [Definition; 8] = [
    Definition {
        name: "search",
        description: "Code and docs that best match some words",
        parameters: &["query", "path"],
        required: 1,
        grant: "search",
    },
    Definition {
        name: "grep",
        description: "Lines that match a regex. path: a file, folder or glob",
        parameters: &["pattern", "path"],
        required: 1,
        grant: "search",
    },
    Definition {
        name: "read",
        description: "Read FILE:10-40, FILE or Class.method",
        parameters: &["target"],
        required: 1,
        grant: "search",
    },
    Definition {
        name: "outline",
        description: "What a file defines, or a folder holds",
        parameters: &["path"],
        required: 1,
        grant: "search",
    },
    Definition {
        name: "map",
        description: "All of a name's callers, callees, uses, implementers or tests (query), resolved by type",
        parameters: &["query", "target"],
        required: 2,
        grant: "search",
    },
    Definition {
        name: "log",
        description: "Commits. range: A..B of tags or dates, a release, a hash or #PR. event: added or removed",
        parameters: &["query", "path", "range", "event"],
        required: 0,
        grant: "history",
    },
    Definition {
        name: "blame",
        description: "Commits and authors of FILE:10-40, or authors of a file or folder",
        parameters: &["target"],
        required: 1,
        grant: "history",
    },
    Definition {
        name: "diff",
        description: "What a commit or A..B changed",
        parameters: &["commit", "path"],
        required: 1,
        grant: "history",
    },
];

pub fn definitions(case: &CaseFile) -> Vec<Tool> {
    let tool = |name: &str, description: &str, properties: Value, required: &[&str]| Tool {
        name: name.to_owned(),
        description: description.to_owned(),
        schema: json!({"type": "object", "properties": properties, "required": required}).to_string(),
    };
    let mut tools = Vec::new();
    for it in LOOK_UPS.iter().filter(|it| case.granted(it.grant)) {
        let properties = it.parameters.iter().map(|name| (*name, schema::any_text())).collect();
        tools.push(tool(it.name, it.description, properties, &it.parameters[..it.required]));
    }
    tools.push(tool(
        DONE,
        "End. keep: each FILE:10-40, Class.method, commit hash, or whole result such as L2, the most important first. \
         missing: what you could not find, if anything",
        json!({"keep": schema::any_list(schema::any_text()), "missing": schema::any_text()}),
        &["keep"],
    ));
    tools
}

/// A call's arguments, which need not fit the schema.
pub struct Arguments(Value);

impl Arguments {
    pub fn of(call: &ToolCall) -> Self {
        Self(serde_json::from_str(&call.arguments).unwrap_or_default())
    }

    /// Empty if it was left out.
    pub fn text(&self, name: &str) -> &str {
        self.0[name].as_str().unwrap_or_default().trim()
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        match &self.0[name] {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            _ => self.text(name).split(',').collect(),
        }
    }

    /// What is looked for, as the user is told it.
    pub fn describe(&self) -> String {
        let texts = self.0.as_object().into_iter().flatten().filter_map(|(name, value)| {
            let text = value.as_str().map(str::trim).filter(|text| !text.is_empty())?;
            let is_filter = name == "path" && self.0.as_object().is_some_and(|all| all.len() > 1);
            Some(if is_filter { format!("in {text}") } else { text.to_owned() })
        });
        Vec::from_iter(texts).join(" ")
    }
}

/// An error is for the model, which may try something else.
pub fn look_up(search: &Search<impl Host>, tool: &str, arguments: &Arguments) -> Result<LookUp, String> {
    let definition = LOOK_UPS.iter().find(|it| it.name == tool && search.case.granted(it.grant));
    let definition = definition.ok_or_else(|| format!("there is no tool `{tool}`"))?;
    if let Some(name) =
        definition.parameters[..definition.required].iter().find(|name| !arguments.0[name].is_string())
    {
        return Err(format!("give `{name}` as a string"));
    }
    let text = |name| arguments.text(name);
    match tool {
        "search" => source::search(search, text("query"), text("path")),
        "grep" => source::grep(search, text("pattern"), text("path")),
        "read" => source::read(search, text("target")),
        "outline" => source::outline(search, text("path")),
        "map" => source::map(search, text("query"), text("target")),
        "log" => history::log(search, text("query"), text("path"), text("range"), text("event")),
        "blame" => history::blame(search, text("target")),
        _ => history::diff(search, text("commit"), text("path")),
    }
}
