//! A host and a case file in memory, so that an agent can be tested with plain `cargo test`.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::conversation::{Dialogue, Said, ToolCall};
use crate::{
    Agent, Case, CaseFile, Claim, Commit, Contribution, Evidence, GraphTool, Host, LogLevel, ModelError,
    Prompt, Provenance, Query, Relation, Relations, Selection, Setting, SettingValue, TokenBudget,
    short_name, words,
};

/// Builds a case, answers an agent's calls, and remembers what the agent asked and logged.
///
/// As in the sandbox, a capability has to be granted; calling one that is not panics. Its search is
/// a plain match of words in the order that files were added, and takes folders but no globs.
#[derive(Default)]
pub struct FakeHost {
    /// What the agent is given. Set any field that has no method here.
    pub case: CaseFile,
    /// What `search` looks through.
    pub index: Vec<Evidence>,
    /// What `history` returns.
    pub history: Vec<Commit>,
    /// What `graph` returns for any symbol.
    pub callers: Vec<Relation>,
    pub callees: Vec<Relation>,
    /// The graph's tools, each with the JSON that it returns.
    pub tools: Vec<(GraphTool, String)>,
    replies: RefCell<VecDeque<Result<Said, ModelError>>>,
    prompts: RefCell<Vec<Prompt>>,
    logs: RefCell<Vec<String>>,
}

impl FakeHost {
    pub fn new(question: &str) -> Self {
        Self { case: CaseFile { question: question.to_owned(), ..CaseFile::default() }, ..Self::default() }
    }

    pub fn grant(mut self, capability: &str) -> Self {
        self.case.stage.grants.push(capability.to_owned());
        self
    }

    pub fn setting(mut self, name: &str, value: SettingValue) -> Self {
        self.case.stage.settings.push(Setting { name: name.to_owned(), value });
        self
    }

    /// Leaves out the content of evidence and the quotes of claims.
    pub fn names_only(mut self) -> Self {
        self.case.stage.names_only = true;
        self
    }

    /// Adds a file of one chunk that a search can find. Its id is `E1` for the first, and so on.
    pub fn file(mut self, path: &str, content: &str) -> Self {
        self.index.push(Evidence {
            id: format!("E{}", self.index.len() + 1),
            path: path.to_owned(),
            purpose: "source".to_owned(),
            kind: "window".to_owned(),
            start_line: 1,
            end_line: content.lines().count() as u32,
            content: Some(content.to_owned()),
            ..Evidence::default()
        });
        self
    }

    /// Adds a file that a navigator has already chosen.
    pub fn evidence(mut self, path: &str, content: &str) -> Self {
        self = self.file(path, content);
        let chosen = self.index[self.index.len() - 1].clone();
        let selection =
            Selection { id: chosen.id.clone(), reason: "match".to_owned(), subject: String::new() };
        self.case.findings.selections.push(selection);
        self.case.evidence.push(chosen);
        self
    }

    /// Adds a claim to the analysis. It cites the first evidence that holds its quote.
    #[track_caller]
    pub fn claim(mut self, text: &str, quote: &str) -> Self {
        let cited = self.case.evidence.iter().find(|evidence| content(evidence).contains(quote));
        let evidence = cited.expect("add the evidence that holds the quote before the claim").id.clone();
        let claim = Claim { text: text.to_owned(), evidence, quote: quote.to_owned(), heading: None };
        self.case.analysis.get_or_insert_default().claims.push(claim);
        self
    }

    /// Queues the model's next reply.
    pub fn reply(mut self, text: &str) -> Self {
        self.replies.get_mut().push_back(Ok(Said { text: text.to_owned(), ..Said::default() }));
        self
    }

    /// Queues a turn in which the model calls these tools, each with its arguments as JSON.
    pub fn tool_calls(mut self, calls: &[(&str, &str)]) -> Self {
        let call = |(tool, arguments): &(&str, &str)| ToolCall {
            id: String::new(),
            tool: (*tool).to_owned(),
            arguments: (*arguments).to_owned(),
        };
        self.replies
            .get_mut()
            .push_back(Ok(Said { calls: calls.iter().map(call).collect(), ..Said::default() }));
        self
    }

    /// Queues a failure in place of the model's next reply.
    pub fn model_error(mut self, error: ModelError) -> Self {
        self.replies.get_mut().push_back(Err(error));
        self
    }

    pub fn run<A: Agent>(&self) -> Result<Contribution, String> {
        let mut case = self.case.clone();
        if case.stage.names_only {
            case.evidence.iter_mut().for_each(|evidence| evidence.content = None);
            case.analysis
                .iter_mut()
                .flat_map(|analysis| &mut analysis.claims)
                .for_each(|claim| claim.quote.clear());
        }
        A::run(&case, self)
    }

    /// What the model has been asked. Of a conversation, it is the newest words of each turn.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.prompts.borrow().clone()
    }

    pub fn logs(&self) -> Vec<String> {
        self.logs.borrow().clone()
    }

    fn admit(&self, capability: &str) {
        assert!(
            self.case.granted(capability),
            "the agent called `{capability}`; add `.grant(\"{capability}\")`"
        );
    }

    fn answer(&self, prompt: Prompt) -> Result<Said, ModelError> {
        self.admit("model");
        self.prompts.borrow_mut().push(prompt);
        self.replies.borrow_mut().pop_front().expect("the agent asked the model; add a `.reply(…)`")
    }

    fn walk(&self, relations: &[Relation], depth: u32, limit: u32) -> Result<Relations, String> {
        self.admit("graph");
        let near = relations.iter().filter(|relation| relation.hops <= depth).take(limit as usize);
        let found =
            near.map(|near| Relation { evidence: self.shown(&near.evidence), ..near.clone() }).collect();
        Ok(Relations { found, gaps: Vec::new() })
    }

    fn shown(&self, found: &Evidence) -> Evidence {
        Evidence { content: found.content.clone().filter(|_| !self.case.stage.names_only), ..found.clone() }
    }

    fn search(&self, limit: u32, keep: impl Fn(&Evidence) -> bool) -> Vec<Evidence> {
        self.admit("search");
        self.index
            .iter()
            .filter(|evidence| keep(evidence))
            .take(limit as usize)
            .map(|e| self.shown(e))
            .collect()
    }
}

fn content(evidence: &Evidence) -> &str {
    evidence.content.as_deref().unwrap_or_default()
}

fn defines(evidence: &Evidence, symbol: &str) -> bool {
    evidence.name == symbol || short_name(&evidence.name) == symbol
}

impl Host for FakeHost {
    fn budget(&self) -> TokenBudget {
        self.admit("model");
        TokenBudget { input: 8_000, output: 2_000 }
    }

    fn complete(&self, prompt: &Prompt) -> Result<String, ModelError> {
        self.answer(prompt.clone()).map(|said| said.text)
    }

    fn next_turn(&self, dialogue: &Dialogue) -> Result<Said, ModelError> {
        let user = dialogue.rounds.last().map_or(dialogue.user.clone(), |last| last.results.join("\n\n"));
        self.answer(Prompt { system: dialogue.system.clone(), user, schema: None, max_output_tokens: None })
    }

    fn find(&self, query: &Query) -> Result<Vec<Evidence>, String> {
        let wanted = words::keywords(&query.text);
        Ok(self.search(query.limit, |evidence| {
            let terms = words::terms(content(evidence));
            (query.paths.is_empty() || query.paths.iter().any(|folder| evidence.path.starts_with(folder)))
                && (query.languages.is_empty() || query.languages.contains(&evidence.language))
                && wanted.iter().any(|(_, term)| terms.contains(term))
        }))
    }

    fn definitions(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        Ok(self.search(limit, |evidence| defines(evidence, symbol)))
    }

    fn references(&self, symbol: &str, limit: u32) -> Result<Vec<Evidence>, String> {
        Ok(self.search(limit, |evidence| {
            !defines(evidence, symbol) && content(evidence).contains(short_name(symbol))
        }))
    }

    fn read(&self, path: &str, line: u32) -> Result<Option<Evidence>, String> {
        Ok(self.search(1, |e| e.path == path && (e.start_line..=e.end_line).contains(&line)).pop())
    }

    fn outline(&self, limit: u32) -> Result<Vec<String>, String> {
        Ok(self.search(limit, |evidence| evidence.start_line == 1).into_iter().map(|e| e.path).collect())
    }

    fn explain(&self, _: &str, _: &[String], limit: u32) -> Result<Provenance, String> {
        self.admit("history");
        Ok(Provenance {
            commits: self.history.iter().take(limit as usize).cloned().collect(),
            gaps: Vec::new(),
        })
    }

    fn callers(&self, _: &str, _: &str, depth: u32, limit: u32) -> Result<Relations, String> {
        self.walk(&self.callers, depth, limit)
    }

    fn callees(&self, _: &str, _: &str, depth: u32, limit: u32) -> Result<Relations, String> {
        self.walk(&self.callees, depth, limit)
    }

    fn graph_guide(&self) -> String {
        self.graph_tools().iter().map(|tool| format!("{}: {}\n", tool.name, tool.description)).collect()
    }

    fn graph_tools(&self) -> Vec<GraphTool> {
        self.admit("graph");
        self.tools.iter().map(|(tool, _)| tool.clone()).collect()
    }

    fn graph_call(&self, name: &str, _: &str) -> Result<String, String> {
        self.admit("graph");
        let reply = self.tools.iter().find(|(tool, _)| tool.name == name).map(|(_, reply)| reply.clone());
        reply.ok_or_else(|| format!("there is no tool `{name}`"))
    }

    fn log(&self, _: LogLevel, message: &str) {
        self.logs.borrow_mut().push(message.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shop() -> FakeHost {
        let mut host =
            FakeHost::new("?").file("a/tax.py", "def tax(): rounded").file("b/cart.py", "tax()\nsum");
        host.index[0].name = "Price.tax".to_owned();
        host
    }

    #[test]
    fn each_search_finds_what_it_should() {
        let host = shop().grant("search");
        let ids =
            |found: Result<Vec<Evidence>, String>| Vec::from_iter(found.unwrap().into_iter().map(|e| e.id));
        let query = |text: &str, paths| Query { text: text.to_owned(), limit: 5, paths, ..Query::default() };
        assert_eq!(ids(host.find(&query("rounding", vec![]))), ["E1"]);
        assert_eq!(ids(host.find(&query("tax", vec!["b".to_owned()]))), ["E2"]);
        assert_eq!(ids(host.definitions("tax", 5)), ["E1"]);
        assert_eq!(ids(host.references("tax", 5)), ["E2"]);
        assert_eq!(host.read("b/cart.py", 3), Ok(None));
        assert_eq!(host.names_only().read("b/cart.py", 2).unwrap().unwrap().content, None);
    }

    #[test]
    #[should_panic = "add `.grant(\"search\")`"]
    fn a_capability_that_was_not_granted_is_refused() {
        _ = shop().outline(1);
    }
}
