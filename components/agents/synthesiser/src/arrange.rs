//! Writes the analyst's lead sentence and then its claims, with no model.

use inquest_sdk::{Analysis, Case, CaseFile, Claim, Synthesis, clip};

pub fn synthesise(case: &CaseFile, analysis: &Analysis) -> Synthesis {
    let claims = Vec::from_iter(analysis.own_claims());

    // Only claims that were picked by rule have headings.
    let picked_by_rule = !claims.is_empty() && claims.iter().all(|(_, claim)| claim.heading.is_some());
    let answer =
        if picked_by_rule { as_sections(case, analysis, &claims) } else { as_list(analysis, &claims) };
    Synthesis { answer, citations: claims.iter().map(|(number, _)| *number).collect(), addressed: Vec::new() }
}

/// The quotes under their headings. Each claim comes with its number.
fn as_sections(case: &CaseFile, analysis: &Analysis, claims: &[(u32, &Claim)]) -> String {
    let mut answer = format!("{}\n{}", analysis.hypothesis, sections(case, claims));
    let absent = case.keywords.iter().filter(|keyword| keyword.files == 0);
    let absent: Vec<&str> = absent.map(|keyword| keyword.text.as_str()).collect();
    // A hash, a version or the name of something removed is in the history, and not in the files.
    let is_of_commits =
        claims.first().is_some_and(|(_, first)| case.evidence_with_id(&first.evidence).is_none());
    if !absent.is_empty() && !is_of_commits {
        answer += &format!("\nNowhere in the indexed files: {}\n", absent.join(", "));
    }
    answer + "\nNo model wrote this answer. It is quotes from the repository."
}

/// One for each run of claims that have the same heading and place.
pub fn sections(case: &CaseFile, claims: &[(u32, &Claim)]) -> String {
    let place = |claim: &Claim| {
        case.evidence_with_id(&claim.evidence)
            .map(|it| (&it.repository, &it.path, &it.name))
            .ok_or(claim.evidence.clone())
    };
    let groups = claims.chunk_by(|(_, a), (_, b)| place(a) == place(b) && a.heading == b.heading);
    groups.map(|group| section(case, group)).collect()
}

/// The hypothesis and the claims that a model wrote, for when this stage has no model of its own.
fn as_list(analysis: &Analysis, claims: &[(u32, &Claim)]) -> String {
    let mut answer = format!("{}\n", analysis.hypothesis);
    answer.extend(claims.iter().map(|(number, claim)| format!("\n- {} [{number}]", claim.text)));
    answer
}

/// A heading and a place, then each quote with its marker.
fn section(case: &CaseFile, group: &[(u32, &Claim)]) -> String {
    // Inside backticks, the host does not take a bracketed number for a marker.
    let code =
        |text: &str| format!("`{}`", text.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'"));
    let Some((_, first)) = group.first() else { return String::new() };
    let commit = case.commits.iter().find(|commit| commit.id == first.evidence);
    let place = match (case.evidence_with_id(&first.evidence), commit) {
        (Some(evidence), _) if evidence.name.is_empty() => code(&evidence.path),
        (Some(evidence), _) => format!("{} in {}", code(&evidence.name), code(&evidence.path)),
        (None, Some(commit)) => {
            let subject = code(commit.message.lines().next().unwrap_or_default());
            let subject = if subject == code(&first.quote) { String::new() } else { format!(" {subject}") };
            format!("commit {:.7} ({:.10}){subject} · {}", commit.hash, commit.timestamp, first.text)
        }
        (None, None) => first.evidence.clone(),
    };
    let quotes =
        group.iter().map(|(number, claim)| format!("\n- {} [{number}]", code(&clip(&claim.quote, 420))));
    let heading = first.heading.as_deref().unwrap_or_default().trim_start_matches(Analysis::BACK_UP);
    format!("\n{heading}: {place}{}\n", quotes.collect::<String>())
}
