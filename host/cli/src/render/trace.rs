//! A trace at the terminal: what each stage was given, did and returned.

use inquest_pipeline::Ledger;
use inquest_pipeline::trace::{Change, ModelCall, StageRecord, Trace};
use inquest_pipeline::types::Contribution;

use super::answer::answer;
use super::reply::basis;
use super::rows::Rows;
use super::source::place;
use crate::terminal::{self, BAD, FAINT, GOOD, PLACE, PLAIN, STRONG, WARNING, clip, count, duration, paint};

pub fn trace(trace: &Trace, prompts: bool) -> String {
    let mut rows = Rows::default();
    rows.prose("Question", STRONG, &trace.question);
    let total = duration(trace.latency_ms.get("total").copied().unwrap_or(0));
    let facts =
        [trace.reply.repositories.join(", "), trace.reply.preset.clone(), trace.timestamp.clone(), total];
    rows.prose("Asked of", PLAIN, &facts.join(" · "));
    rows.prose("Session", FAINT, &trace.session_id);
    for record in &trace.stages {
        rows.blank();
        stage(&mut rows, record, &trace.ledger, prompts);
    }
    format!("{}\n{}", rows.finish(), answer(&trace.reply))
}

fn stage(rows: &mut Rows, record: &StageRecord, ledger: &Ledger, prompts: bool) {
    let (label, usage) = (record.name.as_str(), &record.usage);
    let facts = [
        Some(duration(record.latency_ms)),
        (record.round > 0).then(|| format!("round {}", record.round + 1)),
        record.stands_in.then(|| "standing in, with no model".to_owned()),
        (!record.is_built_in()).then(|| record.component.clone()),
        record.input.stage.names_only.then(|| "saw names only".to_owned()),
        usage.model_calls.first().map(|call| {
            format!("{}, {} tokens in and {} out", call.model, usage.input_tokens, usage.output_tokens)
        }),
    ];
    rows.prose(label, FAINT, &facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    for call in usage.model_calls.iter().filter(|_| prompts) {
        model_call(rows, label, call);
    }
    for look_up in &usage.look_ups {
        rows.prose(label, PLAIN, &format!("{} {}: {}", look_up.tool, look_up.target, look_up.summary));
    }
    for line in &usage.logs {
        rows.prose(label, FAINT, &format!("log: {}", line.message));
    }
    if usage.dropped_logs > 0 {
        rows.prose(label, FAINT, &format!("log: and {}", count(usage.dropped_logs as usize, "more line")));
    }
    if let Some(error) = &record.error {
        rows.prose(label, BAD, &format!("failed: {error}"));
    }
    if let Some(output) = &record.output {
        contribution(rows, label, output, ledger);
    }
}

fn model_call(rows: &mut Rows, label: &str, call: &ModelCall) {
    let prompts = [("system".to_owned(), &call.prompt.system), ("user".to_owned(), &call.prompt.user)];
    let replies = call.attempts.iter().map(|attempt| {
        let status = attempt.status.map_or("no answer".to_owned(), |status| status.to_string());
        (format!("reply ({status}) {}", attempt.note), &attempt.raw_reply)
    });
    for (title, text) in prompts.into_iter().chain(replies) {
        rows.prose(label, WARNING, &title);
        terminal::clean(text)
            .lines()
            .for_each(|line| rows.line(label, &format!("{} {line}", paint(FAINT, "│"))));
    }
}

fn contribution(rows: &mut Rows, label: &str, output: &Contribution, ledger: &Ledger) {
    let mut say = |text: String| rows.prose(label, PLAIN, &text);
    match output {
        Contribution::Findings(findings) => {
            findings.gaps.iter().for_each(|gap| say(format!("gap: {gap}")));
            for selection in findings.handed_on() {
                let source = ledger
                    .evidence(&selection.id)
                    .map(|e| (e.score, place(&e.path, e.start_line, e.end_line), e.name.as_str()));
                let commit = ledger
                    .commit(&selection.id)
                    .map(|c| (c.score, format!("{:.7}", c.hash), c.message.lines().next().unwrap_or("")));
                let (score, place, name) = source.or(commit).unwrap_or_default();
                let lead = format!(
                    "{:<4}{:<11}{}",
                    selection.id,
                    selection.reason,
                    if score > 0.0 { format!("{score:.2}") } else { " ".repeat(4) }
                );
                let name = clip(name, Rows::room().saturating_sub(place.len() + 22).max(20));
                rows.line(label, &format!("{} {}  {name}", paint(FAINT, &lead), paint(PLACE, &place)));
            }
        }
        Contribution::Analysis(analysis) => {
            say(format!("{} {}", analysis.hypothesis, analysis.reasoning));
            (1..)
                .zip(&analysis.claims)
                .for_each(|(number, claim)| say(format!("{number}. {} ({})", claim.text, claim.evidence)));
            analysis.gaps.iter().for_each(|gap| say(format!("gap: {gap}")));
            say(format!("hint {:.2}. {}", analysis.confidence_hint, analysis.uncertainty));
        }
        Contribution::Critique(critique) => {
            critique
                .challenges
                .iter()
                .for_each(|c| say(format!("{:?}: {} {}", c.severity, c.description, c.checkable_by)));
            critique.missing_files.iter().for_each(|file| say(format!("missing: {file}")));
            critique
                .unchecked_assumptions
                .iter()
                .for_each(|assumption| say(format!("assumed: {assumption}")));
            say(format!("adjustment {:+.2}. {}", critique.confidence_adjustment, critique.summary));
        }
        Contribution::Verdicts(verdicts) => {
            let word = |supported| if supported { "supported" } else { "rejected" };
            verdicts
                .iter()
                .for_each(|v| say(format!("claim {} is {}: {}", v.claim, word(v.supported), v.reason)));
        }
        Contribution::Synthesis(synthesis) => {
            say(format!(
                "cites claims {:?} and addresses challenges {:?}",
                synthesis.citations, synthesis.addressed
            ));
        }
    }
}

pub fn replay(replayed: &Trace, changes: &[Change]) -> String {
    if changes.is_empty() {
        return format!(
            "{}: the same stages, prompts, evidence, answer, citations and confidence.",
            paint(GOOD, "Nothing changed")
        );
    }
    let mut rows = Rows::default();
    for change in changes {
        change.removed.iter().for_each(|line| rows.prose(change.what, BAD, &format!("- {line}")));
        change.added.iter().for_each(|line| rows.prose(change.what, GOOD, &format!("+ {line}")));
    }
    rows.prose("Now", FAINT, &basis(&replayed.reply));
    rows.finish()
}
