//! The capabilities of `wit/capabilities.wit`, behind a trait so that a test can supply its own.

use inquest_contract::conversation::{Dialogue, Said};
use inquest_contract::history::{Authorship, ChangeList, Event, Extent, Finding, Patch, Story};
use inquest_contract::interfaces::{conversation, graph, history, log, map, model, outcome, search};
use inquest_contract::map::{Listing, Part, Request};

use crate::{
    Evidence, GraphTool, LogLevel, Matches, ModelError, Pattern, Prompt, Provenance, Query, Relations, Span,
    TokenBudget,
};

/// Everything that an agent can reach. Calling what the stage was not granted stops it, so ask
/// [`Case::granted`](crate::Case::granted) before using a capability that is optional.
///
/// A method that a later version adds has a default, so that a host of your own goes on compiling.
pub trait Host {
    /// Needs `model`. How large a request may be.
    fn budget(&self) -> TokenBudget;
    /// Needs `model`. [`Ask`](crate::Ask) is easier to use.
    fn complete(&self, prompt: &Prompt) -> Result<String, ModelError>;
    /// Needs `model`. The model's next turn in a conversation, in which it may call tools.
    fn next_turn(&self, _dialogue: &Dialogue) -> Result<Said, ModelError> {
        Err(ModelError::Unavailable(missing("next_turn")))
    }
    /// Needs `search`. The chunks that best match, the best first.
    fn find(&self, query: &Query) -> Result<Vec<Evidence>, String>;
    /// Needs `search`. The chunks that define a symbol, given as `total` or `Cart.total`.
    fn definitions(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String>;
    /// Needs `search`. The chunks that use a symbol.
    fn references(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String>;
    /// Needs `search`. The chunk that holds a line of a file. Where several repositories have the path,
    /// `REPOSITORY:PATH` chooses one.
    fn read(&self, path: &str, line: u32) -> Result<Option<Evidence>, String>;
    /// Needs `search`. Paths of indexed files, those closest to the question first.
    fn outline(&self, limit: u32) -> Result<Vec<String>, String>;
    /// Needs `search`. Evidence of just these lines, for each span whose file has them.
    fn lines(&self, _spans: &[Span]) -> Result<Vec<Option<Evidence>>, String> {
        Err(missing("lines"))
    }
    /// Needs `search`. The lines that match a regular expression.
    fn grep(&self, _pattern: &Pattern) -> Result<Matches, String> {
        Err(missing("grep"))
    }
    /// Needs `map` or `search`. What each target means, and its callers, uses, members or the like.
    fn map(&self, _requests: &[Request]) -> Result<Vec<Option<Listing>>, String> {
        Err(missing("map"))
    }
    /// Needs `map` or `search`. What a folder holds and, if asked, how those parts depend on each other.
    fn parts(&self, _repository: &str, _folder: &str, _with_uses: bool) -> Result<Vec<Part>, String> {
        Err(missing("parts"))
    }
    /// Records in the trace a measure of what the stage has achieved.
    fn achieved(&self, _name: &str, _value: f64) {}
    /// Tells the user of a look-up, and records it in the trace.
    fn looked_up(&self, _tool: &str, _target: &str, _summary: &str) {}
    /// Needs `history`. The commits behind this evidence, the most relevant to `text` first.
    fn explain(&self, text: &str, evidence: &[String], limit: u32) -> Result<Provenance, String>;
    /// Needs `history`. The commit that decided, added or removed what the text and this evidence are about.
    fn trace(&self, _text: &str, _evidence: &[String], _event: Event, _limit: u32) -> Result<Story, String> {
        Err(missing("trace"))
    }
    /// Needs `history`. The commits of an extent that are about the text and its evidence, and in these paths.
    fn changes(
        &self,
        _extent: &Extent,
        _text: &str,
        _evidence: &[String],
        _paths: &[String],
        _limit: u32,
    ) -> Result<ChangeList, String> {
        Err(missing("changes"))
    }
    /// Needs `history`. Who wrote and who knows these lines, or else these paths, or else the repository.
    fn people(&self, _evidence: &[String], _paths: &[String], _limit: u32) -> Result<Authorship, String> {
        Err(missing("people"))
    }
    /// Needs `history`. What a commit or a range `A..B` changed, in these paths if any are given.
    fn diff(&self, _revisions: &str, _paths: &[String], _limit: u32) -> Result<Patch, String> {
        Err(missing("diff"))
    }
    /// Needs `history`. What a review finds in the change under review, or else in what is not committed.
    fn review(&self) -> Result<Vec<Finding>, String> {
        Err(missing("review"))
    }
    /// Needs `graph`. What calls a symbol that this evidence defines, up to `depth` calls away.
    fn callers(&self, definition: &str, symbol: &str, depth: u32, limit: u32) -> Result<Relations, String>;
    /// Needs `graph`. What that symbol calls.
    fn callees(&self, definition: &str, symbol: &str, depth: u32, limit: u32) -> Result<Relations, String>;
    /// Needs `graph`. A few lines that tell a model how to use the graph's tools.
    fn graph_guide(&self) -> String;
    /// Needs `graph`. The tools that this stage may call.
    fn graph_tools(&self) -> Vec<GraphTool>;
    /// Needs `graph`, and `graph_write` to change anything. Takes and returns a JSON object.
    fn graph_call(&self, tool: &str, arguments: &str) -> Result<String, String>;
    /// Writes to the question's trace.
    fn log(&self, level: LogLevel, message: &str);
}

fn missing(method: &str) -> String {
    format!("this host does not implement `{method}`")
}

/// The real host, as seen from inside a component.
pub struct Sandbox;

impl Sandbox {
    /// Without this, a panic reaches the host only as an `unreachable` instruction.
    #[doc(hidden)]
    pub fn report_panics() {
        std::panic::set_hook(Box::new(|panic| log::write(LogLevel::Error, &panic.to_string())));
    }
}

impl Host for Sandbox {
    fn budget(&self) -> TokenBudget {
        model::budget()
    }

    fn complete(&self, prompt: &Prompt) -> Result<String, ModelError> {
        model::complete(prompt)
    }

    fn next_turn(&self, dialogue: &Dialogue) -> Result<Said, ModelError> {
        conversation::next_turn(dialogue)
    }

    fn grep(&self, pattern: &Pattern) -> Result<Matches, String> {
        search::grep(pattern)
    }

    fn diff(&self, revisions: &str, paths: &[String], limit: u32) -> Result<Patch, String> {
        history::diff(revisions, paths, limit)
    }

    fn looked_up(&self, tool: &str, target: &str, summary: &str) {
        if let Err(refusal) = outcome::looked_up(tool, target, summary) {
            log::write(LogLevel::Warn, &refusal);
        }
    }

    fn find(&self, query: &Query) -> Result<Vec<Evidence>, String> {
        search::find(query)
    }

    fn definitions(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        search::definitions(symbol, limit)
    }

    fn references(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        search::references(symbol, limit)
    }

    fn read(&self, path: &str, line: u32) -> Result<Option<Evidence>, String> {
        search::read(path, line)
    }

    fn outline(&self, limit: u32) -> Result<Vec<String>, String> {
        search::outline(limit)
    }

    fn lines(&self, spans: &[Span]) -> Result<Vec<Option<Evidence>>, String> {
        search::lines(spans)
    }

    fn map(&self, requests: &[Request]) -> Result<Vec<Option<Listing>>, String> {
        map::ask(requests)
    }

    fn parts(&self, repository: &str, folder: &str, with_uses: bool) -> Result<Vec<Part>, String> {
        map::parts(repository, folder, with_uses)
    }

    fn achieved(&self, name: &str, value: f64) {
        if let Err(refusal) = outcome::achieved(name, value) {
            log::write(LogLevel::Warn, &refusal);
        }
    }

    fn explain(&self, text: &str, evidence: &[String], limit: u32) -> Result<Provenance, String> {
        history::explain(text, evidence, limit)
    }

    fn trace(&self, text: &str, evidence: &[String], event: Event, limit: u32) -> Result<Story, String> {
        history::trace(text, evidence, event, limit)
    }

    fn changes(
        &self,
        extent: &Extent,
        text: &str,
        evidence: &[String],
        paths: &[String],
        limit: u32,
    ) -> Result<ChangeList, String> {
        history::changes(extent, text, evidence, paths, limit)
    }

    fn people(&self, evidence: &[String], paths: &[String], limit: u32) -> Result<Authorship, String> {
        history::people(evidence, paths, limit)
    }

    fn review(&self) -> Result<Vec<Finding>, String> {
        history::review()
    }

    fn callers(&self, definition: &str, symbol: &str, depth: u32, limit: u32) -> Result<Relations, String> {
        graph::callers(definition, symbol, depth, limit)
    }

    fn callees(&self, definition: &str, symbol: &str, depth: u32, limit: u32) -> Result<Relations, String> {
        graph::callees(definition, symbol, depth, limit)
    }

    fn graph_guide(&self) -> String {
        graph::guide()
    }

    fn graph_tools(&self) -> Vec<GraphTool> {
        graph::tools()
    }

    fn graph_call(&self, tool: &str, arguments: &str) -> Result<String, String> {
        graph::call(tool, arguments)
    }

    fn log(&self, level: LogLevel, message: &str) {
        log::write(level, message);
    }
}
