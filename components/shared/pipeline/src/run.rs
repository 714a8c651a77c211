//! The state machine that says which stage runs next. Only the preset decides that.

use std::collections::VecDeque;

use crate::case::Case;
use crate::preset::{Preset, Role, Stage, View};
use crate::trace::{StageRecord, Usage};
use crate::types::{self, CaseFile, Contribution, Turn};
use crate::view::Redactor;
use crate::{Ledger, Permit, Stop, Survey};

/// One run of one stage.
pub struct Task {
    pub stage: Stage,
    /// The case as the stage may see it.
    pub case: CaseFile,
    /// Whether this is the built-in agent taking the place of a stage that failed.
    pub stands_in: bool,
    pub permit: Permit,
    /// Whether the loop may start once it is over.
    ends_round: bool,
}

struct Planned {
    stage: Stage,
    round: u32,
    stands_in: bool,
    ends_round: bool,
}

/// A question on its way through a preset.
pub struct Run {
    state: Finished,
    conversation: Vec<Turn>,
    /// What runs before the rest of `plan`: the stages of the loop's round, or a stand-in for one that failed.
    next_up: VecDeque<Planned>,
    plan: VecDeque<Planned>,
    rounds: u32,
    /// The missing files and the gaps that have had their round.
    files_sought: Vec<String>,
    /// How much evidence there was when the loop's round began.
    evidence_before: usize,
}

/// What a question's stages have produced, from which its reply and trace are made.
pub struct Finished {
    pub(crate) preset: Preset,
    pub(crate) question: String,
    pub(crate) repositories: Vec<String>,
    pub(crate) survey: Survey,
    pub(crate) case: Case,
    pub(crate) stages: Vec<StageRecord>,
}

impl Run {
    pub fn new(
        preset: Preset,
        question: &str,
        repositories: Vec<String>,
        conversation: Vec<Turn>,
        survey: Survey,
    ) -> Self {
        let last_of_round = preset.repeat.as_ref().map(|repeat| repeat.after);
        let plan = preset.stages.iter().cloned().enumerate();
        let plan = plan
            .map(|(place, stage)| Planned {
                stage,
                round: 0,
                stands_in: false,
                ends_round: Some(place) == last_of_round,
            })
            .collect();
        let question = question.to_owned();
        let case = Case::new(preset.repeat.is_some());
        let state = Finished { preset, question, repositories, survey, case, stages: Vec::new() };
        Self {
            state,
            conversation,
            next_up: VecDeque::new(),
            plan,
            rounds: 0,
            files_sought: Vec::new(),
            evidence_before: 0,
        }
    }

    /// The next stage to run, or `None` when the question can be finished.
    pub fn next(&mut self, ledger: &Ledger) -> Option<Task> {
        // If the loop's navigator found nothing new, the rest of its round would only repeat itself.
        let nothing_new = self.state.case.extent() == self.evidence_before;
        if nothing_new
            && self.next_up.front().is_some_and(|next| next.stage.role != Role::Navigator && !next.stands_in)
        {
            self.next_up.clear();
        }
        let Planned { stage, round, stands_in, ends_round } =
            self.next_up.pop_front().or_else(|| self.plan.pop_front())?;
        let mut case = self.case_file(&stage, round, ledger);
        let claims = self.state.case.analysis.iter().flat_map(|analysis| &analysis.claims);
        let hidden_quotes =
            case.stage.names_only.then(|| Vec::from_iter(claims.map(|claim| claim.quote.clone())));
        if let Some(quotes) = &hidden_quotes {
            Redactor::new(ledger, quotes.clone()).case(&mut case);
        }
        let permit = Permit { capabilities: stage.capabilities.clone(), limits: stage.limits, hidden_quotes };
        Some(Task { stage, case, stands_in, permit, ends_round })
    }

    /// Takes the outcome of a task, and returns its record.
    pub fn report(
        &mut self,
        task: Task,
        outcome: Result<Contribution, String>,
        usage: Usage,
        latency_ms: u64,
        ledger: &Ledger,
    ) -> &StageRecord {
        let Task { stage, case, stands_in, ends_round, .. } = task;
        let round = case.stage.round;
        let outcome = outcome.and_then(|contribution| {
            let size = serde_json::to_vec(&contribution).map_or(usize::MAX, |json| json.len());
            if size.div_ceil(1024) > stage.limits.output_kb as usize {
                return Err(Stop::Output(stage.limits.output_kb).to_string());
            }
            self.state.case.accept(&stage, contribution.clone(), ledger).map(|()| contribution)
        });
        let needs_stand_in = outcome.is_err() && !self.state.case.has(stage.role);
        match stage.stand_in().filter(|_| needs_stand_in) {
            Some(stage) => self.next_up.push_front(Planned { stage, round, stands_in: true, ends_round }),
            None if ends_round => self.start_round(ledger),
            None => {}
        }
        let place = self.state.stages.len();
        self.state.stages.push(StageRecord::new(&stage, case, stands_in, outcome, usage, latency_ms));
        &self.state.stages[place]
    }

    pub fn finish(self) -> Finished {
        self.state
    }

    /// Plans the loop's stages, if it has a round left and something is missing that has not been sought.
    fn start_round(&mut self, ledger: &Ledger) {
        let Finished { preset, case, .. } = &self.state;
        let Some(repeat) = preset.repeat.as_ref().filter(|repeat| self.rounds < repeat.times) else { return };
        let mut missing = case.critique(ledger).map(|critique| critique.missing_files).unwrap_or_default();
        // Only a navigator with a model can act on a gap, which is put in words.
        if let Some(analysis) = case.analysis.as_ref().filter(|_| case.findings.is_explored()) {
            missing.extend(analysis.gaps.iter().cloned());
        }
        missing.retain(|file| !self.files_sought.contains(file));
        if missing.is_empty() {
            return;
        }
        self.files_sought.append(&mut missing);
        self.rounds += 1;
        self.evidence_before = case.extent();
        self.next_up.extend(repeat.stages.iter().map(|place| Planned {
            stage: preset.stages[*place].clone(),
            round: self.rounds,
            stands_in: false,
            ends_round: Some(place) == repeat.stages.last(),
        }));
    }

    fn case_file(&self, stage: &Stage, round: u32, ledger: &Ledger) -> CaseFile {
        let Finished { question, repositories, survey, case, .. } = &self.state;
        CaseFile {
            stage: types::Stage {
                name: stage.name.clone(),
                round,
                grants: stage.capabilities.iter().map(ToString::to_string).collect(),
                names_only: stage.view == View::Names,
                settings: stage.settings.clone(),
            },
            question: question.clone(),
            keywords: survey.keywords.clone(),
            conversation: self.conversation.clone(),
            repositories: repositories.clone(),
            findings: case.findings.clone(),
            evidence: case.evidence(ledger).into_iter().cloned().collect(),
            commits: case.commits(ledger).into_iter().cloned().collect(),
            analysis: case.analysis.clone(),
            critique: case.critique(ledger),
            verdicts: case.verdicts.clone(),
            synthesis: case.synthesis.clone(),
        }
    }
}
