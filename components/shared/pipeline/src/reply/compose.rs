//! Turns what the stages contributed into a checked reply with its confidence.

use inquest_question::Reading;

use super::{Answer, Challenge, Claim, Commit, Failure, Link, ModelUsage, prose, shape};
use crate::confidence::{self, Doubts, Investigation, Strength, Term};
use crate::lists::append_new;
use crate::preset::{Formula, Role};
use crate::trace::{Heading, StageRecord, Trace};
use crate::types::{Analysis, Critique, Evidence, Severity, Synthesis};
use crate::{Finished, Ledger, markers};

/// Below this confidence, quotes are offered as no more than the closest matches.
const ONLY_CLOSEST_BELOW: f64 = 0.5;

/// An answer that is ready but for one check, which needs the host: whether the names in it exist.
pub struct Draft {
    run: Finished,
    ledger: Ledger,
    answer: String,
    claims: Vec<Claim>,
    /// Whether the answer ties any statement to a claim, as `[2]` does.
    has_markers: bool,
    /// Whether no model and no plugin had a part in the claims or the answer.
    extractive: bool,
}

impl Draft {
    pub fn new(run: Finished, ledger: Ledger) -> Self {
        let synthesis = run.case.synthesis.clone().unwrap_or_else(|| plain_synthesis(&run));
        let made = run.case.analysis.as_ref().map_or(&[][..], |analysis| &analysis.claims);
        // The analyst's numbers of the claims that are cited. Each claim is renumbered by its place here.
        let mut cited = Vec::new();
        append_new(&mut cited, synthesis.citations);
        // A model is not shown the claims that back up its own, so it can mark one only by making up the number.
        let mut known = cited.clone();
        known.extend(run.case.analysis.iter().flat_map(Analysis::own_claims).map(|(number, _)| number));
        let mut has_markers = false;
        let answer = markers::rewrite(synthesis.answer.trim(), |number| {
            if !known.contains(&number) {
                return None;
            }
            append_new(&mut cited, [number]);
            has_markers = true;
            cited.iter().position(|other| *other == number).map(|place| place + 1)
        });
        if cited.is_empty() {
            cited = known;
        }
        let mut claims = Vec::new();
        for (new_number, number) in (1..).zip(cited) {
            let mut claim = Claim::check(new_number, &made[number as usize - 1], &ledger);
            let rejection =
                run.case.verdicts.iter().find(|verdict| verdict.claim == number && !verdict.supported);
            claim.problem = claim
                .problem
                .or(rejection.map(|verdict| format!("a verifier rejected it: {}", verdict.reason)));
            let reasons = run.case.findings.selections.iter().filter(|chosen| chosen.id == claim.evidence_id);
            let reasons = Vec::from_iter(reasons.map(|chosen| chosen.reason.as_str()));
            let is_possible = match run.case.kept().find(|kept| kept.id == claim.evidence_id) {
                Some(kept) => kept.subject == "possible",
                None => {
                    !reasons.is_empty()
                        && reasons.iter().all(|reason| matches!(*reason, "possible" | "may-lead-to"))
                }
            };
            claim.certainty = is_possible.then(|| "possible".to_owned());
            claims.push(claim);
        }
        let extractive = [Role::Analyst, Role::Synthesiser]
            .iter()
            .all(|role| !run.last(*role).is_some_and(is_by_model_or_plugin));
        let answer = if extractive { answer } else { prose::without_invented_lines(&answer, &claims) };
        Self { run, ledger, answer, claims, has_markers, extractive }
    }

    /// What it would show if it were not replaced by "not found here". Confidence is fitted on this.
    pub fn text_and_claims(&self) -> (&str, &[Claim]) {
        (&self.answer, &self.claims)
    }

    /// The identifiers and paths in the answer that the evidence does not hold. The host looks
    /// for them in the repository, and gives [`Draft::conclude`] those that it cannot find.
    pub fn unfamiliar_names(&self) -> Vec<String> {
        // A search that kept nothing names what it looked for in vain.
        let findings = &self.run.case.findings;
        let is_in_vain =
            findings.is_explored() && self.run.case.kept().next().is_none() && !findings.has_counts();
        if self.extractive || is_in_vain {
            return Vec::new();
        }
        prose::unfamiliar_names(&self.answer, &self.ledger)
    }

    pub fn conclude(mut self, heading: Heading, unknown_names: Vec<String>) -> Trace {
        let critique = self.run.case.critique(&self.ledger);
        let strength = self.strength();
        let failures = self.run.failures();
        let open_challenges = self.open_challenges(critique.as_ref());
        let investigation = Investigation::of(
            &self.run,
            &self.ledger,
            &self.claims,
            critique.as_ref(),
            open_challenges.len(),
        );
        let confidence_terms = self.terms(
            &strength,
            investigation.as_ref(),
            critique.as_ref(),
            unknown_names.len(),
            failures.len(),
        );
        let confidence = confidence::total(&confidence_terms);
        let found = match &investigation {
            Some(investigation) => investigation.is_enough(),
            None => strength.is_enough() || self.stands_without_a_match(),
        };
        // A model has looked beyond the question's own words, and beyond the steps that were guessed from them.
        let is_investigated = found && investigation.is_some();
        // A hash, a version or the name of something removed is in the history, and not in the files.
        let is_of_commits = found && self.claims.first().is_some_and(|first| first.commit.is_some());
        let absent_words = if is_of_commits || is_investigated { Vec::new() } else { self.absent_words() };
        let mut known_gaps = self.known_gaps(critique.as_ref(), &open_challenges);
        let commits = self.commits(investigation.is_some());
        let mut warnings = heading.warnings.clone();
        let unsearched = &self.run.survey.unsearched;
        if !found && self.extractive {
            self.answer = self.not_found(&absent_words);
            self.answer.extend(unsearched.sentence().map(|sentence| format!(" {sentence}")));
        } else if !found || unsearched.may_change_the_answer {
            known_gaps.extend(unsearched.sentence());
        }
        if !found && self.extractive {
            self.claims.clear();
        } else if !self.has_markers && (found || investigation.is_none()) {
            warnings
                .push("The answer is unverified: none of its statements is tied to a citation.".to_owned());
        }
        if let Some(language) = Reading::new(&self.run.question)
            .other_language()
            .filter(|_| confidence < ONLY_CLOSEST_BELOW && self.extractive)
        {
            warnings.push(format!("The question seems to be in {language}, and few of its words are in the code. Ask in the code's language, or name an identifier."));
        }
        let is_quotes = found && self.extractive;
        if is_quotes && confidence < ONLY_CLOSEST_BELOW && self.run.preset.formula == Formula::Evidence {
            self.answer.insert_str(0, "Closest matches, which may not answer it. ");
        }
        let lead = if is_quotes { self.answer.split("\n\n").next().unwrap_or_default() } else { "" };
        let mut models = Vec::new();
        append_new(&mut models, self.run.stages.iter().filter_map(StageRecord::model_that_replied));
        let listed = if found && !is_investigated { &self.run.case.findings.selections[..] } else { &[] };
        let reply = Answer {
            session_id: heading.session_id.clone(),
            question: self.run.question.clone(),
            kind: strength
                .answered_as()
                .unwrap_or_else(|| Reading::new(&self.run.question).kind().name())
                .to_owned(),
            lead: lead.to_owned(),
            links: if found && !is_investigated { self.run.links() } else { Vec::new() },
            entries: shape::entries(listed, &self.ledger),
            people: shape::people(listed, &self.ledger),
            answer: self.answer,
            confidence,
            confidence_label: confidence::label(confidence).to_owned(),
            known_gaps,
            trace_id: heading.trace_id.clone(),
            cited_files: self.claims.iter().filter_map(Claim::cited_file).collect(),
            found,
            preset: self.run.preset.name.clone(),
            claims: self.claims,
            confidence_terms,
            commits,
            repositories: self.run.repositories.clone(),
            repository_ids: self.run.survey.repository_ids.clone(),
            models,
            usage: ModelUsage::of(&self.run.stages),
            extractive: self.extractive,
            degraded: !failures.is_empty(),
            failures,
            absent_words,
            unknown_names,
            open_challenges,
            warnings,
        };
        Trace::new(heading, self.run, self.ledger, reply)
    }

    fn known_gaps(&self, critique: Option<&Critique>, open_challenges: &[Challenge]) -> Vec<String> {
        let case = &self.run.case;
        let mut gaps = case.analysis.as_ref().map(|analysis| analysis.gaps.clone()).unwrap_or_default();
        let missing_files = critique.iter().flat_map(|critique| &critique.missing_files);
        append_new(&mut gaps, missing_files.map(|file| format!("Not read: {file}")));
        append_new(&mut gaps, case.findings.gaps.clone());
        append_new(
            &mut gaps,
            open_challenges.iter().map(|open| format!("Unanswered challenge: {}", open.description)),
        );
        gaps
    }

    /// Those that a navigator chose, and then any others that a claim quotes.
    fn commits(&self, only_cited: bool) -> Vec<Commit> {
        let mut chosen = self.run.case.commits(&self.ledger);
        chosen.retain(|it| {
            !only_cited || self.claims.iter().any(|claim| claim.commit.as_ref() == Some(&it.hash))
        });
        let quoted = self.claims.iter().filter_map(|claim| self.ledger.commit(&claim.evidence_id));
        let others = quoted.filter(|quoted| chosen.iter().all(|commit| commit.hash != quoted.hash));
        chosen.iter().copied().chain(others).map(Commit::from).collect()
    }

    /// Whether there is an answer although the code has too few of the question's words: in a commit
    /// that most likely decided the matter, or in quotes that a model is fairly sure of and the host verified.
    fn stands_without_a_match(&self) -> bool {
        let decisive =
            |claim: &Claim| self.ledger.commit(&claim.evidence_id).is_some_and(|commit| commit.score >= 0.5);
        let sure =
            !self.extractive && self.run.case.analysis.as_ref().is_some_and(|a| a.confidence_hint >= 0.5);
        self.claims.iter().any(|claim| claim.verified && (sure || decisive(claim)))
    }

    /// Measures the cited evidence, or the navigator's if nothing is cited.
    fn strength(&self) -> Strength {
        let cited: Vec<&Evidence> =
            self.claims.iter().filter_map(|c| self.ledger.evidence(&c.evidence_id)).collect();
        let evidence = if cited.is_empty() { self.run.case.evidence(&self.ledger) } else { cited };
        let navigators = || self.run.succeeded(Role::Navigator);
        let built_in = navigators().next().filter(|_| navigators().all(StageRecord::is_built_in));
        let achieved = built_in.map(|stage| stage.usage.achieved.clone()).unwrap_or_default();
        let inputs =
            confidence::measure(&Reading::new(&self.run.question), &self.run.survey, &evidence, achieved);
        Strength { inputs, has_evidence: !evidence.is_empty() || !self.claims.is_empty() }
    }

    fn terms(
        &self,
        strength: &Strength,
        investigation: Option<&Investigation>,
        critique: Option<&Critique>,
        unknown_names: usize,
        failed_stages: usize,
    ) -> Vec<Term> {
        let hint = self.run.case.analysis.as_ref().map(|analysis| analysis.confidence_hint);
        let adjustment = critique.map(|critique| critique.confidence_adjustment);
        let ran_as_planned = |role| self.run.last(role).is_some_and(|stage| !stage.stands_in);
        match self.run.preset.formula {
            Formula::Classic => confidence::classic(
                hint.filter(|_| ran_as_planned(Role::Analyst)),
                adjustment.filter(|_| ran_as_planned(Role::Critic)),
            ),
            Formula::Evidence => {
                let doubts = Doubts {
                    hint: hint.filter(|_| self.run.last(Role::Analyst).is_some_and(is_by_model_or_plugin)),
                    adjustment: adjustment
                        .filter(|_| self.run.succeeded(Role::Critic).any(is_by_model_or_plugin)),
                    claims: self.claims.len(),
                    unsound_claims: self.claims.iter().filter(|claim| claim.problem.is_some()).count(),
                    uncited: !self.has_markers,
                    unknown_names,
                    failed_stages,
                };
                match investigation {
                    // The hint and the adjustment are among its inputs.
                    Some(it) => {
                        confidence::lowered(it.term(), &Doubts { hint: None, adjustment: None, ..doubts })
                    }
                    None => confidence::lowered(strength.term(), &doubts),
                }
            }
        }
    }

    /// The words of the question that the repository lacks, as a reader would list them.
    fn absent_words(&self) -> Vec<String> {
        let mut absent: Vec<&str> =
            self.run.survey.keywords.iter().filter(|k| k.files == 0).map(|k| k.text.as_str()).collect();
        // `cart.py:40-55` is a place, and has no words to look for once it has been found.
        let is_cited_place = |written: &&str| {
            let is_in_it = |path: &str| written.contains(&format!("{path}:"));
            self.claims.iter().filter_map(|claim| claim.source.as_ref()).any(|at| is_in_it(&at.file_path))
        };
        let places = Vec::from_iter(self.run.question.split_whitespace().filter(is_cited_place));
        absent.retain(|word| !places.iter().any(|place| place.contains(word)));
        // An absent identifier stands for its parts.
        let is_part =
            |word: &str| absent.iter().any(|whole| whole.len() > word.len() && whole.contains(word));
        let mut words: Vec<String> = Vec::new();
        for word in absent.iter().filter(|word| !is_part(word)) {
            // Text without spaces is searched by overlapping pairs of characters, which are joined again.
            let overlap = word.chars().next().filter(|c| inquest_words::is_ideograph(*c));
            match words.last_mut().filter(|last| overlap.is_some_and(|c| last.ends_with(c))) {
                Some(last) => last.extend(word.chars().skip(1)),
                None => words.push((*word).to_owned()),
            }
        }
        words
    }

    /// The synthesiser says which challenges it dealt with, and is believed only where the answer
    /// uses some of the challenge's words.
    fn open_challenges(&self, critique: Option<&Critique>) -> Vec<Challenge> {
        let addressed = self.run.case.synthesis.as_ref().map_or(&[][..], |synthesis| &synthesis.addressed);
        let answer = inquest_words::terms(&self.answer);
        let is_in_answer = |description: &str| {
            let words = inquest_words::keywords(description);
            words.iter().filter(|(_, term)| answer.contains(term)).count() * 2 >= words.len()
        };
        let mut open = Vec::new();
        for (number, challenge) in (1..).zip(critique.iter().flat_map(|critique| &critique.challenges)) {
            let is_dealt_with = addressed.contains(&number) && is_in_answer(&challenge.description);
            if challenge.severity == Severity::High && !is_dealt_with {
                open.push(challenge.into());
            }
        }
        open
    }

    fn not_found(&self, absent_words: &[String]) -> String {
        let mut answer = "Not found here.".to_owned();
        if !absent_words.is_empty() {
            let verb = if absent_words.len() == 1 { "appears" } else { "appear" };
            answer += &format!(" \"{}\" {verb} nowhere in the indexed files.", absent_words.join("\", \""));
        }
        let findings = &self.run.case.findings;
        if findings.selections.is_empty() && !findings.gaps.is_empty() {
            return format!("{answer} {}", findings.gaps.join(" "));
        }
        let mut nearest = Vec::new();
        append_new(&mut nearest, self.run.case.evidence(&self.ledger).iter().map(|e| e.path.as_str()));
        if !nearest.is_empty() {
            nearest.truncate(3);
            answer += &format!(" The nearest matches are too weak to cite: {}.", nearest.join(", "));
        }
        answer
    }
}

impl Finished {
    /// The calls between the steps of a flow.
    fn links(&self) -> Vec<Link> {
        let (mut links, mut step) = (Vec::new(), "");
        for selection in &self.case.findings.selections {
            match selection.reason.as_str() {
                "step" => step = &selection.subject,
                reason @ ("leads-to" | "may-lead-to" | "overridden-by") => {
                    links.push(Link {
                        from: step.to_owned(),
                        to: selection.subject.clone(),
                        is_certain: reason == "leads-to",
                    });
                }
                _ => {}
            }
        }
        links
    }

    pub(crate) fn succeeded(&self, role: Role) -> impl DoubleEndedIterator<Item = &StageRecord> {
        self.stages.iter().filter(move |stage| stage.role == role && stage.output.is_some())
    }

    /// The stage whose contribution stands for this role.
    fn last(&self, role: Role) -> Option<&StageRecord> {
        self.succeeded(role).next_back()
    }

    fn failures(&self) -> Vec<Failure> {
        let mut failures = Vec::new();
        let failed = self.stages.iter().filter_map(|stage| Some((&stage.name, stage.error.as_ref()?)));
        append_new(
            &mut failures,
            failed.map(|(stage, cause)| Failure { stage: stage.clone(), cause: cause.clone() }),
        );
        failures
    }
}

/// Whether a model or a plugin is behind what a stage said.
fn is_by_model_or_plugin(stage: &StageRecord) -> bool {
    // A thorough analyst that is handed nothing passes on the words of the navigator's model.
    !stage.is_built_in()
        || stage.model_that_replied().is_some()
        || stage.usage.achieved.contains_key("is_thorough")
}

/// The answer of a preset with no synthesiser: the hypothesis, then each claim.
fn plain_synthesis(run: &Finished) -> Synthesis {
    let analysis = run.case.analysis.clone().unwrap_or_default();
    let claims = analysis.own_claims().map(|(number, claim)| format!("\n- {} [{number}]", claim.text.trim()));
    Synthesis {
        answer: format!("{}\n{}", analysis.hypothesis.trim(), claims.collect::<String>()),
        ..Synthesis::default()
    }
}
