//! A call of a tool, whose arguments have been checked.

use serde_json::Value;

use crate::json::{Object, text};
use crate::{Error, Tool, signature};

/// The program drops a request of about 10 MiB without saying why.
const MOST_REQUEST_MIB: usize = 4;

/// A tool, and arguments that fit it.
pub struct Call {
    pub(crate) tool: &'static Tool,
    /// As the program spells them.
    pub(crate) arguments: Object,
}

impl Call {
    /// The program ignores a key or a value that it does not understand, so each is refused here.
    pub fn new(tool: &str, mut arguments: Object) -> Result<Self, Error> {
        let tool = Tool::named(tool)?;
        let invalid = |fault: String| Error::Invalid(format!("{}: {fault}", tool.full_name()));
        // Replies are always JSON, so asking for that is no mistake.
        arguments.retain(|key, value| key != "format" || value != "json");
        let call = Self { tool, arguments: signature::check(tool.parameters, arguments).map_err(invalid)? };
        if Value::from(call.arguments.clone()).to_string().len() > MOST_REQUEST_MIB << 20 {
            return Err(invalid(format!(
                "the arguments are over {MOST_REQUEST_MIB} MiB; send less at a time"
            )));
        }
        refuse_conflicts(&call).map_err(invalid)?;
        Ok(call)
    }

    /// From JSON text, where nothing at all means no arguments.
    pub fn parse(tool: &str, json: &str) -> Result<Self, Error> {
        let name = Tool::named(tool)?.full_name();
        let arguments = serde_json::from_str(if json.trim().is_empty() { "{}" } else { json });
        let fault = |error| {
            format!("{name}: give the arguments as one JSON object, such as {{\"limit\": 5}} ({error})")
        };
        Self::new(tool, arguments.map_err(|error| Error::Invalid(fault(error)))?)
    }

    pub fn tool(&self) -> &'static Tool {
        self.tool
    }

    /// In snake_case.
    pub fn arguments(&self) -> &Object {
        &self.arguments
    }

    /// Whether its tool takes a project and it names none.
    pub fn lacks_project(&self) -> bool {
        self.tool.parameters.iter().any(|known| known.name == "project")
            && !self.arguments.contains_key("project")
    }

    /// Whether it needs the grant to change the graph.
    pub fn changes(&self) -> bool {
        !self.tool.can_read() || text(&self.arguments, "mode") == Some("update")
    }
}

/// Refuses arguments that are each valid, and of which the program would ignore one.
fn refuse_conflicts(Call { tool, arguments }: &Call) -> Result<(), String> {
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
    let mut open = 0_usize;
    let mut characters = pattern.chars();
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
