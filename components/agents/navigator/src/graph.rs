//! Adds what the code graph knows of a definition: its callers, its callees, and all that a change reaches.

use inquest_sdk::{Case, Evidence, Host, Intent, QuestionKind, Reading, Relation, Relations, short_name};

use crate::{FEW_USERS, Search, is_test};

/// How many calls away a change is followed.
const IMPACT_DEPTH: u32 = 5;
/// As many as the host gives.
pub const ALL: u32 = 100;

impl<H: Host> Search<'_, H> {
    /// Returns whether the graph knew of any caller. Trouble with it is a gap and no failure, since
    /// uses can still be found by name.
    pub fn relatives_of(&mut self, focus: &Evidence, symbol: &str) -> bool {
        if self.case.granted("graph_write") {
            let arguments = inquest_sdk::serde_json::json!({ "repoPath": focus.repository }).to_string();
            if let Err(reason) = self.host.graph_call("codebase_index_repository", &arguments) {
                self.findings.gaps.push(format!("The code graph was not refreshed: {reason}"));
            }
        }
        let intent = self.case.intent();
        let follows_impact = Reading::new(&self.case.question).asks(QuestionKind::Impact);
        let depth = if follows_impact { IMPACT_DEPTH } else { 1 };
        let callers = match self.host.callers(&focus.id, symbol, depth, ALL) {
            Ok(callers) => self.noting_gaps(callers, matches!(intent, Intent::Callers | Intent::Tests)),
            Err(reason) => {
                self.findings.gaps.push(format!("The code graph was not used: {reason}"));
                return false;
            }
        };
        let (tests, others): (Vec<_>, Vec<_>) = callers.iter().partition(|caller| is_test(&caller.evidence));
        let most = |asked_for: bool| if asked_for { ALL as usize } else { FEW_USERS };
        for caller in others.into_iter().take(most(intent == Intent::Callers)) {
            self.choose([&caller.evidence], if caller.hops > 1 { "impact" } else { "caller" }, &caller.via);
        }
        for test in tests.into_iter().take(most(matches!(intent, Intent::Callers | Intent::Tests))) {
            self.choose([&test.evidence], "test", &test.via);
        }
        if !matches!(intent, Intent::Callers | Intent::Tests) {
            self.callees_of(focus, symbol);
        }
        !callers.is_empty()
    }

    fn callees_of(&mut self, focus: &Evidence, symbol: &str) {
        let asked_for = self.case.intent() == Intent::Callees;
        match self.host.callees(&focus.id, symbol, 1, if asked_for { ALL } else { 3 }) {
            Ok(callees) => {
                for callee in self.noting_gaps(callees, asked_for) {
                    self.choose([&callee.evidence], "callee", short_name(&callee.name));
                }
            }
            Err(reason) => self.findings.gaps.push(format!("The code graph gave no callees: {reason}")),
        }
    }

    /// What a list leaves out matters only where the list is the answer.
    fn noting_gaps(&mut self, found: Relations, is_answer: bool) -> Vec<Relation> {
        self.findings.gaps.extend(found.gaps.into_iter().filter(|_| is_answer));
        found.found
    }
}
