//! Checks by rule how much of the question the claims cover.

use inquest_sdk::{Case, CaseFile, Challenge, ChallengeKind, Critique, Evidence, Keyword, Severity, words};

/// With less of the question covered than this, the reader must be told.
const THIN_COVERAGE: f64 = 0.4;

pub fn critique(case: &CaseFile) -> Critique {
    let claims = case.analysis.as_ref().map_or(&[][..], |analysis| &analysis.claims);
    let cited: Vec<&Evidence> =
        claims.iter().filter_map(|claim| case.evidence_with_id(&claim.evidence)).collect();
    let names = case.evidence.iter().flat_map(|evidence| [&evidence.path, &evidence.name]);
    let texts: Vec<&str> = names.chain(claims.iter().map(|claim| &claim.text)).map(String::as_str).collect();
    let mentioned = words::terms(&texts.join(" "));

    // A word that is nowhere in the repository is reported by the host, and no search could cover it.
    let present: Vec<&Keyword> = case.keywords.iter().filter(|keyword| keyword.files > 0).collect();
    let mut uncovered: Vec<&Keyword> =
        present.iter().copied().filter(|keyword| !mentioned.contains(&keyword.term)).collect();
    uncovered.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let weight = |keywords: &[&Keyword]| keywords.iter().map(|keyword| keyword.weight).sum::<f64>();
    let covered = if weight(&present) > 0.0 { 1.0 - weight(&uncovered) / weight(&present) } else { 0.0 };

    let mut challenges = Vec::new();
    // This stage sees no quotes. The analyst did, and its hint is how much of the question they hold.
    let covered = covered.max(case.analysis.as_ref().map_or(0.0, |analysis| analysis.confidence_hint));
    let is_by_name = !case.chosen_as("subject").is_empty() || !case.chosen_as("about").is_empty();
    // An answer from the history rests on commits, whose messages need not repeat the question.
    let is_of_commits = claims.first().is_some_and(|first| case.evidence_with_id(&first.evidence).is_none());
    if !uncovered.is_empty() && covered < THIN_COVERAGE && !is_by_name && !is_of_commits {
        // The quotes may hold any one of these words, so the sentence does not say that they lack it.
        let words: Vec<&str> = uncovered.iter().take(4).map(|keyword| keyword.text.as_str()).collect();
        challenges.push(Challenge {
            kind: ChallengeKind::IncompleteRetrieval,
            description: format!(
                "The quotes hold little of the question. A search for \"{}\" may find more.",
                words.join("\", \"")
            ),
            severity: Severity::High,
            checkable_by: format!("Search for: {}", words.join(" ")),
        });
    }
    if !cited.is_empty() && cited.iter().all(|evidence| evidence.purpose != "source") {
        challenges.push(Challenge {
            kind: ChallengeKind::UnsupportedAssumption,
            description: "No quote is from the code itself, which may do something else.".to_owned(),
            severity: Severity::Medium,
            checkable_by: "Search for a name that the quotes use.".to_owned(),
        });
    }
    Critique {
        challenges,
        summary: format!(
            "The claims and the evidence's names cover {:.0}% of the question's words.",
            covered * 100.0
        ),
        confidence_adjustment: (0.3 * (covered - 1.0)).clamp(-0.3, 0.0),
        ..Critique::default()
    }
}
