//! Quotes from whole chunks, for evidence that no kind of answer was gathered as: that of a plugin, for one.

use inquest_sdk::{Analysis, Case, CaseFile, Claim, Evidence, Intent};

use super::{rationale, uses};
use crate::quotes::describe;
use crate::{lines, source};

/// A match is worth showing if it scores at least this share of the best: in another file, and in the same.
const LEAST_SHARE_IN_OTHER_FILE: f64 = 0.5;
const LEAST_SHARE_IN_SAME_FILE: f64 = 0.8;
/// How many matches may follow the main one.
const MOST_RELATED: usize = 4;

pub fn analyse(case: &CaseFile) -> Analysis {
    let Some(best) = case.evidence.first() else {
        return Analysis {
            hypothesis: "Nothing in the repository matches the question.".to_owned(),
            ..Analysis::default()
        };
    };
    let intent = case.intent();
    let main = match case.chosen_as("definition").first() {
        Some((_, named)) if asks_for_relations(intent) => *named,
        _ => best,
    };

    let mut claims = rationale::claims(case, intent);
    let has_reason = claims.iter().any(rationale::gives_reason);
    claims.extend(source::main(case, main, named_symbol_in(case, main)));
    for evidence in related_evidence(case, intent, main, best.score) {
        claims.extend(source::related(case, evidence, named_symbol_in(case, evidence)));
    }
    claims.extend(uses::claims(case, intent));
    let claims = without_repeats(claims);

    let coverage = lines::coverage(&case.keywords, &claims);
    Analysis {
        hypothesis: format!("The best match is {}.", describe(main)),
        reasoning: format!(
            "The quotes hold {:.0}% of the question's words, with rare words counting for more.",
            coverage * 100.0
        ),
        claims,
        uncertainty: "The quotes were picked by their words. No model has read them.".to_owned(),
        gaps: Vec::from_iter(gap(case, intent, has_reason).map(str::to_owned)),
        confidence_hint: coverage,
    }
}

fn asks_for_relations(intent: Intent) -> bool {
    matches!(intent, Intent::Callers | Intent::Callees | Intent::Tests)
}

/// The symbol that the question names and this evidence defines.
fn named_symbol_in<'a>(case: &'a CaseFile, evidence: &Evidence) -> Option<&'a str> {
    let (selection, _) =
        case.chosen_as("definition").into_iter().find(|(_, chosen)| chosen.id == evidence.id)?;
    Some(&selection.subject)
}

/// What is shown after the main evidence: what the question names, what the critic asked for, and the
/// other matches that are nearly as good.
fn related_evidence<'a>(
    case: &'a CaseFile,
    intent: Intent,
    main: &'a Evidence,
    best_score: f64,
) -> Vec<&'a Evidence> {
    let requested = case.chosen_as("requested");
    let mut shown = vec![main];
    for evidence in &case.evidence {
        // A long definition is several chunks of one name.
        if shown.iter().any(|other| other.path == evidence.path && other.name == evidence.name) {
            continue;
        }
        let is_close_match = match shown.iter().filter(|other| other.path == evidence.path).count() {
            0 => evidence.score >= best_score * LEAST_SHARE_IN_OTHER_FILE,
            // Only the main file may have a second chunk.
            1 if evidence.path == main.path => evidence.score >= best_score * LEAST_SHARE_IN_SAME_FILE,
            _ => false,
        };
        let has_room = shown.len() <= MOST_RELATED && !asks_for_relations(intent);
        let is_requested = requested.iter().any(|(_, chosen)| chosen.id == evidence.id);
        if (is_close_match && has_room) || is_requested || named_symbol_in(case, evidence).is_some() {
            shown.push(evidence);
        }
    }
    shown.split_off(1)
}

/// Drops a claim whose quote is part of an earlier one from the same evidence. A caller or a test
/// is kept, since its heading says something new.
fn without_repeats(claims: Vec<Claim>) -> Vec<Claim> {
    let mut kept: Vec<Claim> = Vec::new();
    for claim in claims {
        let repeats = |old: &Claim| old.evidence == claim.evidence && old.quote.contains(claim.quote.trim());
        if uses::is_relation(&claim) || !kept.iter().any(repeats) {
            kept.push(claim);
        }
    }
    kept
}

/// What the question asks for and was not found.
fn gap(case: &CaseFile, intent: Intent, has_reason: bool) -> Option<&'static str> {
    match intent {
        Intent::Why if !has_reason => Some("No commit or comment that was found says why."),
        Intent::Callers if case.chosen_as("caller").is_empty() => {
            Some("No caller was found outside the tests.")
        }
        Intent::Tests if case.chosen_as("test").is_empty() => Some("No test was found that uses it by name."),
        _ => None,
    }
}
