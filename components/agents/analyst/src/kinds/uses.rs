//! From whole chunks, quotes the lines that tie the main evidence to its callers, its tests and its callees.

use inquest_sdk::{Case, CaseFile, Claim, Evidence, Intent, Selection, short_name};

use crate::lines::{self, Line};
use crate::quotes::{describe, line_claim};

const CALLED_BY: &str = "Called by";
const USED_BY: &str = "Used by";
const TESTED_BY: &str = "Tested by";
const AFFECTS: &str = "Affects";
const CALLS: &str = "Calls";

pub fn claims(case: &CaseFile, intent: Intent) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (selection, user) in
        ["caller", "impact", "test"].into_iter().flat_map(|reason| case.chosen_as(reason))
    {
        claims.extend(on_user(case, intent, selection, user));
    }
    for (selection, callee) in case.chosen_as("callee") {
        claims.extend(on_callee(case, selection, callee));
    }
    claims
}

pub fn is_relation(claim: &Claim) -> bool {
    claim
        .heading
        .as_deref()
        .is_some_and(|heading| [CALLED_BY, USED_BY, TESTED_BY, AFFECTS, CALLS].contains(&heading))
}

/// The line on which a caller or a test uses the symbol.
fn on_user(case: &CaseFile, intent: Intent, selection: &Selection, user: &Evidence) -> Vec<Claim> {
    let name = &selection.subject;
    let lines = lines::read(user, &case.keywords);
    let uses = lines_using(name, user, &lines);
    // A small class is one chunk and may be several callers, so a list of callers quotes each of its calls.
    let most_calls = if intent == Intent::Callers && user.kind == "class" { usize::MAX } else { 1 };
    let call = format!("{name}(");
    let mut places: Vec<usize> =
        uses.iter().copied().filter(|&at| lines[at].text.contains(&call)).take(most_calls).collect();

    let has_name = lines.iter().any(|line| line.has_name(name));
    let (heading, verb) = match selection.reason.as_str() {
        "test" => (TESTED_BY, "tests"),
        "impact" => (AFFECTS, "is affected through"),
        _ if places.is_empty() && has_name => (USED_BY, "uses"),
        _ => (CALLED_BY, "calls"),
    };
    if !has_name {
        // The code graph also finds a call that is made under another name. The caller's signature is shown then.
        places.extend(lines::first_line(user, &lines));
    } else if places.is_empty() {
        places.extend(uses.first());
    }

    let target = if name.is_empty() { "one of its callers".to_owned() } else { format!("`{name}`") };
    let mut claims = Vec::new();
    for line in places.into_iter().map(|at| &lines[at]).filter(|line| line.is_quotable()) {
        let claim = line_claim(heading, user, format!("{} {verb} {target}", describe(user)), line);
        // The host would place two equal quotes on the same line.
        if !claims.contains(&claim) {
            claims.push(claim);
        }
    }
    claims
}

/// The lines of code that have a name, without the signature of a user that is itself called so.
fn lines_using(name: &str, user: &Evidence, lines: &[Line<'_>]) -> Vec<usize> {
    let own_signature = lines::signature(user, None, lines).filter(|_| short_name(&user.name) == name);
    (0..lines.len())
        .filter(|&at| Some(at) != own_signature && !lines[at].is_comment && lines[at].has_name(name))
        .collect()
}

/// The line that defines something that the main evidence calls.
fn on_callee(case: &CaseFile, selection: &Selection, callee: &Evidence) -> Option<Claim> {
    let lines = lines::read(callee, &case.keywords);
    let place = lines::signature(callee, Some(&selection.subject), &lines)?;
    Some(line_claim(CALLS, callee, format!("It calls {}", describe(callee)), &lines[place]))
}
