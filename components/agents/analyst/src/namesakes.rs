//! Adds to an answer what it lacks of the other repositories that have the same definition or file.

use inquest_sdk::{Analysis, Case, CaseFile, Claim, Evidence};

use crate::commits;
use crate::lines::is_quotable;
use crate::quotes::{claim, describe};
use crate::verbatim::{code, content, whole};

const LINES_QUOTED: usize = 4;

pub fn add(case: &CaseFile, mut analysis: Analysis) -> Analysis {
    let namesakes = case.chosen_as("namesake");
    let Some((first, _)) = namesakes.first() else { return analysis };
    let has_commits = analysis.claims.iter().any(|claim| commits::with_id(case, &claim.evidence).is_some());
    for (_, evidence) in &namesakes {
        let mut added = of_source(case, evidence, &analysis.claims);
        added.extend(of_history(case, &evidence.repository, &analysis.claims).filter(|_| has_commits));
        analysis.claims.extend(added);
    }
    let repositories = Vec::from_iter(namesakes.iter().map(|(_, evidence)| evidence.repository.as_str()));
    analysis.hypothesis +=
        &format!("\nEach of {} has its own {}.", repositories.join(" and "), code(&first.subject, 80));
    analysis
}

fn of_source(case: &CaseFile, namesake: &Evidence, made: &[Claim]) -> Vec<Claim> {
    let repository = &namesake.repository;
    let mut quoted = made.iter().filter_map(|claim| case.evidence_with_id(&claim.evidence));
    if quoted.any(|it| it.repository == *repository && it.path == namesake.path) {
        return Vec::new();
    }
    let heading = format!("In {repository}");
    let start = Vec::from_iter(content(namesake).lines().take(LINES_QUOTED)).join("\n");
    let text = format!("{} is the one in {repository}", describe(namesake));
    let defined = is_quotable(&start).then(|| claim(&heading, &namesake.id, text, start.trim_end()));
    let users = case.chosen_as("namesake-use").into_iter().filter(|(_, user)| user.repository == *repository);
    let used = users.filter_map(|(chosen, user)| {
        whole(&heading, user, format!("{} uses `{}`", describe(user), chosen.subject))
    });
    defined.into_iter().chain(used).collect()
}

fn of_history(case: &CaseFile, repository: &str, made: &[Claim]) -> Option<Claim> {
    let mut quoted = made.iter().filter_map(|claim| commits::with_id(case, &claim.evidence));
    if quoted.any(|commit| commit.repository == repository) {
        return None;
    }
    let chosen = commits::chosen(case, "namesake-history");
    let (selection, commit) = chosen.into_iter().find(|(_, commit)| commit.repository == repository)?;
    commits::cite(case, &format!("In {repository}"), selection, commit)
}
