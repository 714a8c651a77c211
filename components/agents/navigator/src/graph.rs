//! Adds what the code graph knows of a definition: its callers, its callees, and all that a change reaches.

use inquest_sdk::{Case, Evidence, Host, Intent, QuestionKind, Reading, short_name};

use crate::search::{ALL, FEW_USERS, Search, is_test};

/// How many calls away a change is followed.
const IMPACT_DEPTH: u32 = 5;
/// How many callees are shown when the question does not ask for them.
const FEW_CALLEES: u32 = 3;

/// Returns whether the graph knew of any caller. Trouble with the graph is a gap and no failure, since
/// uses can still be found by name.
pub fn choose_relations(search: &mut Search<impl Host>, definition: &Evidence, symbol: &str) -> bool {
    if search.case.granted("graph_write") {
        refresh(search, &definition.repository);
    }
    let depth = if Reading::new(&search.case.question).asks(QuestionKind::Impact) { IMPACT_DEPTH } else { 1 };
    let callers = match search.host.callers(&definition.id, symbol, depth, ALL) {
        Ok(callers) => callers,
        Err(reason) => {
            search.note_gap(format!("The code graph was not used: {reason}"));
            return false;
        }
    };
    let most_callers = if search.intent == Intent::Callers { ALL as usize } else { FEW_USERS };
    for caller in callers.found.iter().filter(|caller| !is_test(&caller.evidence)).take(most_callers) {
        search.choose([&caller.evidence], if caller.hops > 1 { "impact" } else { "caller" }, &caller.via);
    }
    let most_tests = if search.asks_for_users() { ALL as usize } else { FEW_USERS };
    for test in callers.found.iter().filter(|caller| is_test(&caller.evidence)).take(most_tests) {
        search.choose([&test.evidence], "test", &test.via);
    }
    if search.asks_for_users() {
        // What a list leaves out matters only where the list is the answer.
        search.findings.gaps.extend(callers.gaps);
    } else {
        choose_callees(search, definition, symbol);
    }
    !callers.found.is_empty()
}

fn refresh(search: &mut Search<impl Host>, repository: &str) {
    let arguments = inquest_sdk::serde_json::json!({ "repoPath": repository }).to_string();
    if let Err(reason) = search.host.graph_call("codebase_index_repository", &arguments) {
        search.note_gap(format!("The code graph was not refreshed: {reason}"));
    }
}

fn choose_callees(search: &mut Search<impl Host>, definition: &Evidence, symbol: &str) {
    let asked_for = search.intent == Intent::Callees;
    let callees =
        match search.host.callees(&definition.id, symbol, 1, if asked_for { ALL } else { FEW_CALLEES }) {
            Ok(callees) => callees,
            Err(reason) => return search.note_gap(format!("The code graph gave no callees: {reason}")),
        };
    if asked_for {
        search.findings.gaps.extend(callees.gaps);
    }
    for callee in callees.found {
        search.choose([&callee.evidence], "callee", short_name(&callee.name));
    }
}
