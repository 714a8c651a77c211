//! Has the model reconcile the analysis with the critique.

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{Analysis, Ask, Case, CaseFile, Claim, Host, Pack, Severity, Synthesis, clip, schema};

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct ModelSynthesis {
    answer: String,
    citations: Vec<i64>,
    addressed: Vec<i64>,
}

pub fn synthesise(case: &CaseFile, analysis: &Analysis, host: &impl Host) -> Result<Synthesis, String> {
    let claims = analysis.own_claims().count();
    let challenges = case.critique.as_ref().map_or(0, |critique| critique.challenges.len());
    let numbers = |count: usize| schema::list(schema::integer(1, count.max(1) as i64), count.max(1) as u32);
    let schema = schema::object([
        ("answer", schema::text(1_600)),
        ("citations", numbers(claims)),
        ("addressed", numbers(challenges)),
    ]);
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 900, share: 1.0 };
    let reply: ModelSynthesis = ask.send(case, host, |pack| write_prompt(case, analysis, pack))?;
    Ok(Synthesis {
        answer: reply.answer,
        citations: valid_numbers(reply.citations, claims),
        addressed: valid_numbers(reply.addressed, challenges),
    })
}

/// Those from 1 to `count`.
fn valid_numbers(numbers: Vec<i64>, count: usize) -> Vec<u32> {
    let numbers = numbers.into_iter().filter_map(|number| u32::try_from(number).ok());
    numbers.filter(|number| (1..=count).contains(&(*number as usize))).collect()
}

fn write_prompt(case: &CaseFile, analysis: &Analysis, pack: &mut Pack) {
    pack.always(&case.question_in_context());
    pack.always(&format!("\nThe analyst's answer: {}\n", clip(&analysis.hypothesis, 800)));
    pack.list("Claims:", analysis.own_claims().map(|(number, claim)| describe(case, number, claim)));
    let challenges = (1..).zip(case.critique.iter().flat_map(|critique| &critique.challenges));
    pack.list(
        "The critic's challenges:",
        challenges.filter(|(_, c)| c.severity != Severity::Low).map(|(number, challenge)| {
            let severity = if challenge.severity == Severity::High { "high" } else { "medium" };
            format!("Challenge {number} ({severity}): {}", clip(&challenge.description, 400))
        }),
    );
    pack.offer(&format!("\nThe analyst's reasoning: {}\n", clip(&analysis.reasoning, 1_200)));
    // A small model follows what it read last.
    pack.offer("\nNow explain it in full sentences, each ending in the number of its claim, such as [1].\n");
}

fn describe(case: &CaseFile, number: u32, claim: &Claim) -> String {
    let commit = case.commits.iter().find(|commit| commit.id == claim.evidence);
    let place = match (case.evidence_with_id(&claim.evidence), commit) {
        (Some(evidence), _) => format!("{} {}", evidence.path, evidence.name),
        (None, Some(commit)) => format!("commit {:.7}", commit.hash),
        (None, None) => String::new(),
    };
    let support = if is_sound(case, number, claim) {
        format!("{}: `{}`", place.trim(), clip(&claim.quote, 300))
    } else {
        "UNSUPPORTED".to_owned()
    };
    format!("[{number}] {}\n    {support}", clip(&claim.text, 400))
}

/// The host has the last word on quotes. This only keeps the answer from leaning on a false one.
pub fn is_sound(case: &CaseFile, number: u32, claim: &Claim) -> bool {
    let content = case.evidence_with_id(&claim.evidence).and_then(|evidence| evidence.content.as_deref());
    let message =
        case.commits.iter().find(|commit| commit.id == claim.evidence).map(|commit| commit.message.as_str());
    let text = content.or(message).unwrap_or_default();
    let without_spaces = |text: &str| text.split_whitespace().collect::<String>();
    let is_rejected = case.verdicts.iter().any(|verdict| verdict.claim == number && !verdict.supported);
    let is_there =
        !claim.quote.trim().is_empty() && without_spaces(text).contains(&without_spaces(&claim.quote));
    !is_rejected && (is_there || case.stage.names_only)
}
