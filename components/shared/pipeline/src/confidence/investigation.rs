//! The evidence term of an answer that a model made thoroughly. It rests on what was verified and achieved, and not on
//! how well the cited files match the question's words. `docs/model-answers.md` says how it is checked.

use super::inputs::Inputs;
use super::terms::Term;
use crate::preset::Role;
use crate::reply::Claim;
use crate::trace::StageRecord;
use crate::types::{Critique, Evidence};
use crate::{Finished, Ledger};

const BIAS: f64 = -1.9;
/// Each input is from 0 to 1. After its weight comes what is said of it when it is above 0.
const WEIGHTS: [(&str, f64, &str); 11] = [
    ("analyst_sure", 3.4, ""),
    ("answered_fully", 1.1, "the passages answer it in full"),
    ("answered_not", -2.5, "the passages do not answer it"),
    ("claims_unverified", -2.5, "some quotes were not found"),
    ("claims_unsupported", -2.5, "some claims go beyond their passages"),
    ("critic_doubt", -1.2, "the critic has doubts"),
    ("challenge_open", -0.8, "a challenge is not met"),
    ("gap_open", -0.6, "something that it needs was not found"),
    ("search_unsettled", -0.5, "the search did not find all that it looked for"),
    ("list_is_cut", -0.3, "a list may be incomplete"),
    ("map_missed", -0.8, "the map has lines that it leaves out"),
];
/// With less than this from the analyst, the reply is "not found here".
const LEAST_HINT: f64 = 0.2;
/// The kinds whose answer the map knows, and the reasons that mark its lines.
const OF_MAP: [(&str, &str); 3] =
    [("as_callers", "caller"), ("as_uses", "use"), ("as_implementers", "implementer")];

pub(crate) struct Investigation {
    inputs: Inputs,
    sound_claims: usize,
    has_counts: bool,
}

impl Investigation {
    /// `None` unless the analysis is the built-in analyst's thorough one. `shown` are the claims that the answer cites.
    pub fn of(
        run: &Finished,
        ledger: &Ledger,
        shown: &[Claim],
        critique: Option<&Critique>,
        open_challenges: usize,
    ) -> Option<Self> {
        achieved(run, Role::Analyst, "is_thorough")?;
        let analysis = run.case.analysis.as_ref()?;
        let verified = analysis.claims.iter().filter(|claim| Claim::check(0, claim, ledger).verified).count();
        let is_by_model = |stage: &StageRecord| !stage.is_built_in() || stage.model_that_replied().is_some();
        let adjustment = critique
            .filter(|_| run.succeeded(Role::Critic).any(is_by_model))
            .map(|it| it.confidence_adjustment);
        let of_synthesiser = |name| achieved(run, Role::Synthesiser, name).unwrap_or(0.0);
        let inputs = [
            ("analyst_sure", analysis.confidence_hint),
            ("answered_fully", of_synthesiser("answered_fully")),
            ("answered_not", of_synthesiser("answered_not")),
            (
                "claims_unverified",
                (analysis.claims.len() - verified) as f64 / analysis.claims.len().max(1) as f64,
            ),
            ("claims_unsupported", of_synthesiser("claims_unsupported")),
            ("critic_doubt", (-adjustment.unwrap_or(0.0) / 0.3).max(0.0)),
            ("challenge_open", f64::from(open_challenges > 0)),
            ("gap_open", f64::from(!analysis.gaps.is_empty())),
            ("search_unsettled", 1.0 - achieved(run, Role::Navigator, "search_settled").unwrap_or(1.0)),
            ("list_is_cut", achieved(run, Role::Navigator, "kept_list_is_cut").unwrap_or(0.0)),
            ("map_missed", share_of_map_missed(run, ledger, shown)),
        ];
        Some(Self {
            inputs: inputs
                .into_iter()
                .map(|(name, value)| (name.to_owned(), (value * 1e4).round().abs() / 1e4))
                .collect(),
            sound_claims: shown.iter().filter(|claim| claim.problem.is_none()).count(),
            has_counts: run.case.findings.has_counts(),
        })
    }

    /// False means "not found here".
    pub fn is_enough(&self) -> bool {
        (self.sound_claims > 0 || self.has_counts) && self.inputs["analyst_sure"] >= LEAST_HINT
    }

    pub fn term(&self) -> Term {
        let score: f64 = WEIGHTS.iter().map(|(name, weight, _)| weight * self.inputs[*name]).sum();
        let chance = 1.0 / (1.0 + (-BIAS - score).exp());
        let value = if self.is_enough() { (chance * 100.0).round() / 100.0 } else { 0.0 };
        Term { inputs: self.inputs.clone(), ..Term::new("evidence", value, self.in_words()) }
    }

    fn in_words(&self) -> String {
        if !self.is_enough() {
            return "the search found no answer".to_owned();
        }
        let sure = format!("the analyst is {:.0}% sure", self.inputs["analyst_sure"] * 100.0);
        let said = WEIGHTS.iter().filter(|(name, _, words)| !words.is_empty() && self.inputs[*name] > 0.0);
        Vec::from_iter([sure.as_str()].into_iter().chain(said.map(|(_, _, words)| *words))).join("; ")
    }
}

/// What the last stage of a role that says so has achieved, unless a plugin has had the last word in that role.
fn achieved(run: &Finished, role: Role, name: &str) -> Option<f64> {
    let built_in = run.succeeded(role).rev().take_while(|stage| stage.is_built_in());
    let mut stages = built_in.take(if role == Role::Navigator { usize::MAX } else { 1 });
    stages.find_map(|stage| stage.usage.achieved.get(name).copied())
}

/// Of the lines in the source that the map gives for the question, the share that no claim holds.
fn share_of_map_missed(run: &Finished, ledger: &Ledger, shown: &[Claim]) -> f64 {
    let Some((_, reason)) = OF_MAP.iter().find(|(kind, _)| achieved(run, Role::Navigator, kind).is_some())
    else {
        return 0.0;
    };
    let selections = run.case.findings.selections.iter().filter(|selection| selection.reason == *reason);
    let lines = selections.filter_map(|selection| ledger.evidence(&selection.id));
    let lines = Vec::from_iter(lines.filter(|line| line.purpose == "source"));
    let is_cited = |line: &Evidence| {
        let mut sources =
            shown.iter().filter(|claim| claim.verified).filter_map(|claim| claim.source.as_ref());
        sources
            .any(|it| it.file_path == line.path && (it.start_line..=it.end_line).contains(&line.start_line))
    };
    lines.iter().filter(|line| !is_cited(line)).count() as f64 / lines.len().max(1) as f64
}
