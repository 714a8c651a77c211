//! What a navigator that has explored with a model hands on.
//!
//! Its findings still hold all that it gathered with no model, so that an agent which stands in for a failed one
//! gives the offline answer. The reasons here mark what the model chose.

use crate::{Case, CaseFile, Commit, Evidence, Findings};

/// Evidence or a commit that the answer needs. The subject is a note on it, such as the commit's release.
pub const KEPT: &str = Findings::KEPT;
/// The subject tells of one look-up, and of how much it found. This and the next two are tied to any id.
pub const LOOKED_UP: &str = "looked-up";
/// The subject is something that the host listed or counted, and that no line holds.
pub const COUNTED: &str = Findings::COUNTED;
/// Marks the findings as explored. The subject is what the model could not find, or empty.
pub const EXPLORED: &str = Findings::EXPLORED;

#[derive(Default)]
pub struct Dossier<'a> {
    /// Each with its note.
    pub evidence: Vec<(&'a Evidence, &'a str)>,
    pub commits: Vec<(&'a Commit, &'a str)>,
    pub look_ups: Vec<&'a str>,
    pub counted: Vec<&'a str>,
    pub not_found: &'a str,
}

impl<'a> Dossier<'a> {
    /// `None` if no navigator has explored.
    pub fn of(case: &'a CaseFile) -> Option<Self> {
        let mut dossier = Self::default();
        let mut is_explored = false;
        for selection in &case.findings.selections {
            let subject = selection.subject.as_str();
            match selection.reason.as_str() {
                KEPT => {
                    let commit = case.commits.iter().find(|commit| commit.id == selection.id);
                    dossier.commits.extend(commit.map(|commit| (commit, subject)));
                    dossier.evidence.extend(case.evidence_with_id(&selection.id).map(|it| (it, subject)));
                }
                LOOKED_UP => dossier.look_ups.push(subject),
                COUNTED => dossier.counted.push(subject),
                EXPLORED => {
                    is_explored = true;
                    dossier.not_found = subject;
                }
                _ => {}
            }
        }
        is_explored.then_some(dossier)
    }

    /// Whether the search ended with nothing to answer from.
    pub fn is_empty(&self) -> bool {
        self.evidence.is_empty() && self.commits.is_empty() && self.counted.is_empty()
    }

    pub fn note_on(&self, id: &str) -> &'a str {
        let of_evidence = self.evidence.iter().map(|(evidence, note)| (&evidence.id, *note));
        let mut all = of_evidence.chain(self.commits.iter().map(|(commit, note)| (&commit.id, *note)));
        all.find(|(other, _)| *other == id).map_or("", |(_, note)| note)
    }
}

/// How a prompt names some evidence: by its path and its definition.
pub fn evidence_heading(case: &CaseFile, evidence: &Evidence, note: &str) -> String {
    let path = qualified_path(case, &evidence.repository, &evidence.path);
    let heading = match evidence.kind.as_str() {
        "diff" => format!("diff of {path} in {:.7}", evidence.name),
        _ => format!("{path} {}", evidence.name),
    };
    with_note(heading.trim_end(), note)
}

pub fn commit_heading(commit: &Commit, note: &str) -> String {
    with_note(&format!("commit {:.7} {:.10} {}", commit.hash, commit.timestamp, commit.author), note)
}

/// `REPOSITORY:PATH` if the question has several repositories, and otherwise the path.
pub fn qualified_path(case: &CaseFile, repository: &str, path: &str) -> String {
    if case.repositories.len() > 1 { format!("{repository}:{path}") } else { path.to_owned() }
}

fn with_note(heading: &str, note: &str) -> String {
    if note.is_empty() { heading.to_owned() } else { format!("{heading} ({note})") }
}
