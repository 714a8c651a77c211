//! Answers a keyed question as the `offline` preset does, with a judge of the caller's choice.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail};
use inquest_eval::keys::Shown;
use inquest_navigator::judge::{Fitted, Judge};
use inquest_pipeline::edge::OpenQuestion;
use inquest_pipeline::preset::Role;
use inquest_pipeline::reply::{Answer, Claim, Draft};
use inquest_pipeline::trace::Heading;
use inquest_pipeline::{Broker, Ledger, Preset, Run};
use inquest_question::{Kind, Reading};
use inquest_sdk::{Agent, Contribution, Turn};
use serde_json::json;

use crate::questions::{Question, Site};
use crate::server::Server;

/// The critic changes neither the quotes nor the confidence of an answer with no model.
const PRESET: &str = r#"
[[stage]]
component = "navigator"
capabilities = ["search", "history"]
[[stage]]
component = "analyst"
[[stage]]
component = "synthesiser"
"#;

pub struct Answered {
    pub reply: Answer,
    /// Whether its quotes hold the answer, even if the reply is "not found here".
    pub shows_answer: bool,
}

pub fn answer(
    server: &Server,
    question: &Question,
    judge: &dyn Judge,
    judge_before: &dyn Judge,
) -> Result<Answered> {
    let mut conversation = Vec::new();
    if let Some(earlier) = &question.after {
        let reply = draft(server, &question.repo, earlier, Vec::new(), judge_before)?
            .conclude(Heading::default(), Vec::new())
            .reply;
        conversation.push(Turn { question: earlier.clone(), answer: reply.answer });
    }
    let draft = draft(server, &question.repo, &question.question, conversation, judge)
        .with_context(|| question.id.clone())?;
    let (text, claims) = draft.text_and_claims();
    let sure = Vec::from_iter(
        claims.iter().filter(|claim| question.callers.is_empty() || claim.certainty.is_none()),
    );
    let shown = Shown::of_reply(&json!({ "answer": text, "claims": sure }));
    let shows_answer = question.keys().is_answered(&shown, true)
        && !sure.iter().any(|claim| is_false_caller(question, claim));
    Ok(Answered { reply: draft.conclude(Heading::default(), Vec::new()).reply, shows_answer })
}

fn is_false_caller(question: &Question, claim: &Claim) -> bool {
    let Some(source) = claim
        .source
        .as_ref()
        .filter(|_| !question.callers.is_empty() && claim.heading.as_deref() != Some("Defined"))
    else {
        return false;
    };
    let is_cited =
        |site: &Site| site.file == source.file_path && site.line.abs_diff(source.start_line) <= Site::NEAR;
    !question.callers.iter().chain(&question.unresolved).any(is_cited)
}

fn draft(
    server: &Server,
    repository: &str,
    text: &str,
    conversation: Vec<Turn>,
    judge: &dyn Judge,
) -> Result<Draft> {
    let opened = server.open(&OpenQuestion {
        rev: None,
        question: text.to_owned(),
        repo_names: vec![repository.to_owned()],
        earlier: inquest_pipeline::subject(&conversation).map(str::to_owned),
    })?;
    let preset = Preset::parse("fit", PRESET).map_err(|refusal| anyhow!("{refusal}"))?;
    let mut run = Run::new(preset, text, vec![repository.to_owned()], conversation, opened.survey);
    let mut ledger = Ledger::default();
    while let Some(mut task) = run.next(&ledger) {
        // Following lines back is slow, and only these kinds are judged on it.
        if !matches!(Reading::new(text).kind(), Kind::Why | Kind::Change | Kind::People) {
            task.case.stage.grants.retain(|grant| grant != "history");
        }
        let host = server.host(&opened.pin, Broker::new(task.permit.clone(), ledger));
        let outcome = match task.stage.role {
            Role::Navigator => {
                inquest_navigator::navigate(&task.case, &host, judge).map(Contribution::Findings)
            }
            Role::Analyst => inquest_analyst::Analyst::run(&task.case, &host),
            _ => inquest_synthesiser::Synthesiser::run(&task.case, &host),
        };
        let usage;
        (ledger, usage) = host.into_broker().close();
        if let Some(error) = &run.report(task, outcome, usage, 0, &ledger).error {
            bail!("{error}");
        }
    }
    Ok(Draft::new(run.finish(), ledger))
}

/// Prints how many of each kind are answered with the weights that this tool was built with. `FIT_REPLIES` may name
/// a file for the replies.
pub fn score(server: &Server, questions: &[Question]) -> Result<()> {
    let mut tally = Tally::default();
    let mut replies = String::new();
    for question in questions {
        let Answered { reply, shows_answer } = answer(server, question, &Fitted, &Fitted)?;
        let is_answered =
            if question.keys().shows.is_empty() { !reply.found } else { shows_answer && reply.found };
        tally.add(&question.kind, is_answered);
        replies += &format!(
            "{}\n",
            json!({ "id": question.id, "answered": is_answered, "shown": shows_answer, "reply": reply })
        );
    }
    tally.print();
    Ok(std::env::var_os("FIT_REPLIES").map_or(Ok(()), |path| std::fs::write(path, replies))?)
}

/// How many are right, and of how many, by kind.
#[derive(Default)]
pub struct Tally(BTreeMap<String, (usize, usize)>);

impl Tally {
    pub fn add(&mut self, kind: &str, is_right: bool) {
        for name in [kind, "all"] {
            let (right, all) = self.0.entry(name.to_owned()).or_default();
            *right += usize::from(is_right);
            *all += 1;
        }
    }

    pub fn print(&self) {
        let parts = self
            .0
            .iter()
            .map(|(kind, (right, all))| format!("{kind} {:.2} ({all})", *right as f32 / *all as f32));
        println!("{}", Vec::from_iter(parts).join("  "));
    }
}
