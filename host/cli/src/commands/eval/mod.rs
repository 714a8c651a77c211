//! `inquest eval`.

mod arguments;
mod bound;
mod server;
mod subject;

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use inquest_engine::{Engine, read_text};
use inquest_eval::{Answer, Outcome, Question, Report, parse_questions, unrelated_repositories};
use serde_json::json;

use crate::progress::Progress;
use crate::{render, setup, terminal};
pub use arguments::Arguments;
use bound::Bound;
use subject::Subject;

pub async fn run(arguments: Arguments) -> Result<()> {
    let bounds = arguments.require.iter().map(|text| Bound::parse(text)).collect::<Result<Vec<_>>>()?;
    let mut reports = arguments.compare.iter().map(|path| read_report(path)).collect::<Result<Vec<_>>>()?;
    let report = match (&arguments.questions, reports.len()) {
        (Some(questions), 0 | 1) => measure(questions, &arguments).await?,
        (None, 2) => reports.remove(1),
        _ => bail!("--compare takes one report after a question set, or two reports and no question set"),
    };
    match (reports.first(), arguments.json) {
        (None, true) => terminal::print_json(&report)?,
        (None, false) => terminal::print(&render::report::report(&report))?,
        (Some(before), true) => {
            let changes = report.changes_since(before);
            terminal::print_json(
                &json!({ "before": before.metrics, "after": report.metrics, "changes": changes }),
            )?;
        }
        (Some(before), false) => terminal::print(&render::report::comparison(before, &report))?,
    }
    bounds.iter().try_for_each(|bound| bound.check(&report))
}

fn read_report(path: &Path) -> Result<Report> {
    let not_report = || format!("{} is not a report from `inquest eval`", path.display());
    let value: serde_json::Value = serde_json::from_str(&read_text(path)?).with_context(not_report)?;
    let newer = value["format"].as_u64().is_some_and(|format| format > Report::FORMAT.into());
    ensure!(!newer, "{} is from a newer Inquest; upgrade to read it", path.display());
    serde_json::from_value(value).with_context(not_report)
}

async fn measure(path: &Path, arguments: &Arguments) -> Result<Report> {
    let questions =
        parse_questions(&read_text(path)?).with_context(|| format!("cannot use {}", path.display()))?;
    let mut plan: Vec<(Question, Option<String>)> =
        questions.iter().map(|question| (question.clone(), None)).collect();
    ensure!(
        arguments.preset.is_some()
            || arguments.server.is_some()
            || questions.iter().all(|it| it.shows.is_none()),
        "questions with `shows` measure answers, and not a search; add --preset offline"
    );
    if !arguments.unrelated.is_empty() {
        ensure!(
            arguments.preset.is_some() || arguments.server.is_some(),
            "--unrelated measures confidence; add --preset offline"
        );
        let others = unrelated_repositories(&questions, &arguments.unrelated, arguments.seed)
            .map_err(|why| anyhow!("--unrelated: {why}"))?;
        let unanswerable = |question: Question| Question {
            expected_files: Vec::new(),
            expected_keywords: Vec::new(),
            expected_definitions: Vec::new(),
            min_confidence: None,
            shows: question.shows.map(|_| Vec::new()),
            needed: None,
            ..question
        };
        plan.extend(questions.into_iter().map(unanswerable).zip(others.into_iter().map(Some)));
    }
    let engine = setup::engine(arguments.model.clone()).await?;
    let progress = Progress::new(false);
    let mut subject = Subject::prepare(&engine, arguments, &mut plan, &progress).await?;

    let total = plan.len();
    let mut outcomes = Vec::new();
    for (question, asked_of) in plan {
        progress.step("Asking", outcomes.len(), total);
        let started = Instant::now();
        let outcome = match subject.ask(&question, asked_of.as_deref()).await {
            Ok(outcome) => outcome,
            // What fails at the very first question is the set-up, and would fail at all the others.
            Err(error) if outcomes.is_empty() => return Err(error),
            Err(error) => {
                let answer = subject.answers().then(Answer::default);
                Outcome {
                    error: Some(format!("{error:#}")),
                    ..Outcome::new(question, Vec::new(), "", answer)
                }
            }
        };
        outcomes.push(Outcome { asked_of, latency_ms: started.elapsed().as_secs_f64() * 1e3, ..outcome });
    }
    drop(progress);
    subject.notes().iter().for_each(|note| terminal::warn(note));
    let report = Report::new(
        format!("{:.3}", jiff::Timestamp::now()),
        path.display().to_string(),
        subject.mode(),
        outcomes,
    );
    // A long run's figures are still worth printing when they cannot be saved.
    match save(&report, &engine, arguments.out.clone()) {
        Ok(path) => terminal::tell(&terminal::clean(&format!("The report is in {}", path.display()))),
        Err(error) => terminal::warn(&format!("{error:#}")),
    }
    Ok(report)
}

fn save(report: &Report, engine: &Engine, out: Option<PathBuf>) -> Result<PathBuf> {
    let mut path = out.unwrap_or_else(|| engine.settings.home.join("reports"));
    if path.extension().is_none_or(|extension| extension != "json") {
        path.push(format!("eval-{}.json", report.timestamp.replace([':', '-'], "")));
    }
    let json = serde_json::to_vec_pretty(report)?;
    let written =
        path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, json));
    written.with_context(|| format!("cannot write the report to {}", path.display()))?;
    Ok(path)
}
