//! The case so far: what the stages have contributed, once it has been checked.

use crate::Ledger;
use crate::lists::append_new;
use crate::preset::{Role, Stage};
use crate::types::{
    Analysis, Challenge, ChallengeKind, Commit, Contribution, Critique, Evidence, Findings, Selection,
    Severity, Synthesis, Verdict,
};

const ADJUSTMENT: std::ops::RangeInclusive<f64> = -0.3..=0.1;

#[derive(Default)]
pub(crate) struct Case {
    pub findings: Findings,
    pub analysis: Option<Analysis>,
    /// Each critic's latest, by stage name.
    critiques: Vec<(String, Critique)>,
    pub verdicts: Vec<Verdict>,
    pub synthesis: Option<Synthesis>,
    /// Whether the preset has a loop, which can fetch more of a file that has been read in part.
    fetches_requests: bool,
}

impl Case {
    pub fn new(fetches_requests: bool) -> Self {
        Self { fetches_requests, ..Self::default() }
    }

    /// Says what is wrong with a contribution, which is untrusted, or adds it to the case.
    pub fn accept(
        &mut self,
        stage: &Stage,
        contribution: Contribution,
        ledger: &Ledger,
    ) -> Result<(), String> {
        match (stage.role, contribution) {
            (Role::Navigator, Contribution::Findings(findings)) => self.add_findings(findings, ledger)?,
            (Role::Analyst, Contribution::Analysis(analysis)) => {
                if !(0.0..=1.0).contains(&analysis.confidence_hint) {
                    return Err(format!(
                        "its confidence hint is {}, not from 0 to 1",
                        analysis.confidence_hint
                    ));
                }
                // These refer to claims by their place in the analysis that is being replaced.
                self.verdicts.clear();
                self.synthesis = None;
                self.analysis = Some(analysis);
            }
            (Role::Critic, Contribution::Critique(critique)) => {
                let adjustment = critique.confidence_adjustment;
                if !ADJUSTMENT.contains(&adjustment) {
                    return Err(format!("its confidence adjustment is {adjustment}, not from -0.3 to 0.1"));
                }
                self.critiques.retain(|(name, _)| *name != stage.name);
                self.critiques.push((stage.name.clone(), critique));
            }
            (Role::Verifier, Contribution::Verdicts(verdicts)) => {
                self.check_claims(verdicts.iter().map(|verdict| verdict.claim))?;
                self.verdicts.extend(verdicts);
            }
            (Role::Synthesiser, Contribution::Synthesis(synthesis)) => {
                self.check_claims(synthesis.citations.iter().copied())?;
                if synthesis.answer.trim().is_empty() {
                    return Err("its answer is empty".to_owned());
                }
                self.synthesis = Some(synthesis);
            }
            (role, _) => {
                return Err(format!("it did not return what a {role} returns; check the stage's `role`"));
            }
        }
        Ok(())
    }

    fn add_findings(&mut self, findings: Findings, ledger: &Ledger) -> Result<(), String> {
        let mut ids = findings.selections.iter().map(|selection| &selection.id);
        if let Some(id) = ids.find(|id| ledger.evidence(id).is_none() && ledger.commit(id).is_none()) {
            return Err(format!("it chose evidence `{id}`, which the host never gave it"));
        }
        append_new(&mut self.findings.selections, findings.selections);
        append_new(&mut self.findings.gaps, findings.gaps);
        Ok(())
    }

    fn check_claims(&self, mut numbers: impl Iterator<Item = u32>) -> Result<(), String> {
        let count = self.analysis.as_ref().map_or(0, |analysis| analysis.claims.len());
        match numbers.find(|&number| number == 0 || number as usize > count) {
            Some(number) => Err(format!("it refers to claim {number}, and the analyst made {count}")),
            None => Ok(()),
        }
    }

    /// Whether a stage of this role has contributed.
    pub fn has(&self, role: Role) -> bool {
        match role {
            Role::Navigator => !self.findings.selections.is_empty(),
            Role::Analyst => self.analysis.is_some(),
            Role::Critic => !self.critiques.is_empty(),
            Role::Verifier => !self.verdicts.is_empty(),
            Role::Synthesiser => self.synthesis.is_some(),
        }
    }

    /// The chosen ids, in order and once each.
    fn chosen(&self) -> Vec<&str> {
        let mut ids = Vec::new();
        append_new(&mut ids, self.findings.selections.iter().map(|selection| selection.id.as_str()));
        ids
    }

    /// The choices that a navigator's model made, if it has explored.
    pub fn kept(&self) -> impl Iterator<Item = &Selection> {
        self.findings.selections.iter().filter(|selection| selection.reason == Findings::KEPT)
    }

    /// It grows whenever there is something new for an analyst to read.
    pub fn extent(&self) -> usize {
        let counted =
            self.findings.selections.iter().filter(|selection| selection.reason == Findings::COUNTED);
        self.chosen().len() + self.kept().count() + counted.count()
    }

    pub fn evidence<'a>(&self, ledger: &'a Ledger) -> Vec<&'a Evidence> {
        self.chosen().into_iter().filter_map(|id| ledger.evidence(id)).collect()
    }

    pub fn commits<'a>(&self, ledger: &'a Ledger) -> Vec<&'a Commit> {
        self.chosen().into_iter().filter_map(|id| ledger.commit(id)).collect()
    }

    /// All critiques as one, without what they say of missing files that have since been read.
    pub fn critique(&self, ledger: &Ledger) -> Option<Critique> {
        let mut critique = self.joined_critiques()?;
        let evidence = self.evidence(ledger);
        let is_read = |file: &String| {
            self.was_requested(file)
                || (!self.fetches_requests && evidence.iter().any(|chunk| chunk.path == *file))
        };
        let (read, missing): (Vec<String>, Vec<String>) = critique.missing_files.drain(..).partition(is_read);
        critique.challenges.retain(|challenge| !is_met(challenge, &read, &missing));

        // If the loop has fetched all that the critic asked for, its doubt no longer stands.
        let all_fetched = missing.is_empty() && read.iter().any(|file| self.was_requested(file));
        if all_fetched && critique.challenges.iter().all(|challenge| challenge.severity == Severity::Low) {
            critique.confidence_adjustment = critique.confidence_adjustment.max(0.0);
        }
        Some(Critique { missing_files: missing, ..critique })
    }

    fn joined_critiques(&self) -> Option<Critique> {
        let mut critiques = self.critiques.iter().map(|(_, critique)| critique.clone());
        let mut joined = critiques.next()?;
        for next in critiques {
            append_new(&mut joined.challenges, next.challenges);
            append_new(&mut joined.missing_files, next.missing_files);
            append_new(&mut joined.unchecked_assumptions, next.unchecked_assumptions);
            joined.summary = format!("{} {}", joined.summary, next.summary).trim().to_owned();
            joined.confidence_adjustment += next.confidence_adjustment;
        }
        joined.confidence_adjustment =
            joined.confidence_adjustment.clamp(*ADJUSTMENT.start(), *ADJUSTMENT.end());
        Some(joined)
    }

    /// Whether a navigator fetched this file because a critic named it.
    fn was_requested(&self, file: &str) -> bool {
        self.findings.selections.iter().any(|chosen| chosen.reason == "requested" && chosen.subject == file)
    }
}

/// Whether a challenge only asks for files to be read, and all that it names have been.
fn is_met(challenge: &Challenge, read: &[String], missing: &[String]) -> bool {
    let is_named = |path: &String| {
        let file = path.rsplit('/').next().unwrap_or(path);
        file.split(':').any(|name| challenge.description.contains(name))
    };
    matches!(challenge.kind, ChallengeKind::MissingFile | ChallengeKind::IncompleteRetrieval)
        && read.iter().any(is_named)
        && !missing.iter().any(is_named)
}
