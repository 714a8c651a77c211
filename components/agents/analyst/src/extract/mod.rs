//! Picks quotes by rule, for an answer that no model writes.

mod quotes;
mod rationale;
mod source;

use inquest_sdk::{Analysis, Case, CaseFile, Claim, Evidence, Intent};

use crate::lines;

/// A match is worth showing if it scores at least this share of the best.
const OTHER_FILE: f64 = 0.5;
const SAME_FILE: f64 = 0.8;
const MOST_RELATED: usize = 4;

pub fn analyse(case: &CaseFile) -> Analysis {
    let Some(best) = case.evidence.first() else {
        return Analysis {
            hypothesis: "Nothing in the repository matches the question.".to_owned(),
            ..Analysis::default()
        };
    };
    let definitions = case.chosen_as("definition");
    let asks_for_users = matches!(case.intent(), Intent::Callers | Intent::Callees | Intent::Tests);
    let focus = definitions.first().filter(|_| asks_for_users).map_or(best, |(_, named)| named);

    let mut claims = rationale::claims(case);
    let explained = claims.iter().any(rationale::gives_reason);
    let symbol_in = |evidence: &Evidence| {
        definitions.iter().find(|(_, e)| e.id == evidence.id).map(|(s, _)| s.subject.as_str())
    };
    claims.extend(source::main(case, focus, symbol_in(focus)));
    let mut shown = vec![focus];
    let users: Vec<_> =
        ["caller", "impact", "test"].into_iter().flat_map(|reason| case.chosen_as(reason)).collect();
    for evidence in &case.evidence {
        let new_file = shown.iter().all(|other| other.path != evidence.path);
        let again = shown.iter().filter(|other| other.path == evidence.path).count() > 1
            || (!new_file && evidence.path != focus.path);
        let matches = !again && evidence.score >= best.score * if new_file { OTHER_FILE } else { SAME_FILE };
        let requested = case.chosen_as("requested").iter().any(|(_, e)| e.id == evidence.id);
        let wanted = (matches && shown.len() <= MOST_RELATED && !asks_for_users)
            || requested
            || symbol_in(evidence).is_some();
        // A long definition is several chunks of one name.
        let repeated = shown.iter().any(|other| other.path == evidence.path && other.name == evidence.name);
        if wanted && !repeated {
            claims.extend(source::related(case, evidence, symbol_in(evidence)));
            shown.push(evidence);
        }
    }
    claims.extend(users.into_iter().flat_map(|(selection, user)| source::usage(case, selection, user)));
    let callees = case.chosen_as("callee");
    claims.extend(
        callees.into_iter().filter_map(|(selection, callee)| source::callee(case, selection, callee)),
    );
    drop_repeats(&mut claims);

    let quoted = claims.iter().flat_map(|claim| lines::found_in(&claim.quote, &case.keywords));
    let whole = lines::weight(0..case.keywords.len(), &case.keywords);
    let coverage = if whole > 0.0 { (lines::weight(quoted, &case.keywords) / whole).min(1.0) } else { 0.0 };
    let gap = match case.intent() {
        Intent::Why if !explained => Some("No commit or comment that was found says why."),
        Intent::Callers if case.chosen_as("caller").is_empty() => {
            Some("No caller was found outside the tests.")
        }
        Intent::Tests if case.chosen_as("test").is_empty() => Some("No test was found that uses it by name."),
        _ => None,
    };
    Analysis {
        hypothesis: format!("The best match is {}.", source::describe(focus)),
        reasoning: format!(
            "The quotes hold {:.0}% of the question's words, with rare words counting for more.",
            coverage * 100.0
        ),
        claims,
        uncertainty: "The quotes were picked by their words. No model has read them.".to_owned(),
        gaps: Vec::from_iter(gap.map(str::to_owned)),
        confidence_hint: coverage,
    }
}

/// Drops a claim whose quote is part of an earlier one from the same evidence. A caller or a test
/// is kept, since its heading says something new.
fn drop_repeats(claims: &mut Vec<Claim>) {
    let mut kept: Vec<Claim> = Vec::new();
    for claim in claims.drain(..) {
        let repeats = |old: &Claim| old.evidence == claim.evidence && old.quote.contains(claim.quote.trim());
        if source::is_usage(&claim) || !kept.iter().any(repeats) {
            kept.push(claim);
        }
    }
    *claims = kept;
}
