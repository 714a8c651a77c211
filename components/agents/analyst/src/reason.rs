//! Has the model reason about the evidence.

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{
    Analysis, Ask, Case, CaseFile, Claim, Evidence, Host, Intent, LogLevel, Pack, clip, schema,
};

use crate::excerpt::excerpt;
use crate::kinds;

/// An excerpt with less room than this says nothing.
const SMALLEST_EXCERPT: u32 = 120;
/// Room for the tags around an excerpt, and for the question's repeat at the end.
const OVERHEAD_TOKENS: u32 = 70;

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct ModelAnalysis {
    claims: Vec<ModelClaim>,
    reasoning: String,
    hypothesis: String,
    uncertainty: String,
    gaps: Vec<String>,
    confidence_hint: f64,
}

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct ModelClaim {
    evidence: String,
    quote: String,
    text: String,
}

pub fn analyse(case: &CaseFile, host: &impl Host) -> Result<Analysis, String> {
    // Quotes come first, so that the hypothesis is drawn from them and not the other way round.
    let claim = schema::object([
        ("evidence", schema::text(8)),
        ("quote", schema::text(160)),
        ("text", schema::text(240)),
    ]);
    let schema = schema::object([
        ("claims", schema::list(claim, 5)),
        ("reasoning", schema::text(600)),
        ("hypothesis", schema::text(400)),
        ("uncertainty", schema::text(200)),
        ("gaps", schema::list(schema::text(160), 3)),
        ("confidence_hint", schema::number(0.0, 1.0)),
    ]);
    let mut left_out = Vec::new();
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 1_200, share: 1.0 };
    let mut reply: ModelAnalysis = ask.send(case, host, |pack| left_out = write_prompt(case, pack))?;
    if !left_out.is_empty() {
        host.log(LogLevel::Info, &format!("no room in the prompt for {}", left_out.join(", ")));
    }
    if reply.hypothesis.trim().is_empty() && reply.claims.is_empty() {
        return Err("the model gave neither a hypothesis nor a claim".to_owned());
    }
    reply.gaps.dedup();
    let mut claims = Vec::new();
    for ModelClaim { evidence, quote, text } in reply.claims {
        let claim = Claim {
            text,
            evidence: evidence.trim_matches(['[', ']', ' ']).to_uppercase(),
            quote,
            heading: None,
        };
        if !claims.contains(&claim) {
            claims.push(claim);
        }
    }
    Ok(Analysis {
        hypothesis: reply.hypothesis,
        reasoning: reply.reasoning,
        claims,
        uncertainty: reply.uncertainty,
        gaps: reply.gaps.into_iter().filter(|gap| !gap.trim().is_empty()).collect(),
        confidence_hint: reply.confidence_hint.clamp(0.0, 1.0),
    })
}

/// Writes the prompt, and returns the ids of the evidence that did not fit.
fn write_prompt(case: &CaseFile, pack: &mut Pack) -> Vec<String> {
    pack.always(&case.question_in_context());
    let challenges = case.critique.iter().flat_map(|critique| &critique.challenges).take(3);
    pack.list(
        "A critic has raised these points:",
        challenges.map(|c| format!("- {}", clip(&c.description, 200))),
    );

    // It may take half of the room.
    let mut room = pack.tokens_left() / 2;
    let established = kinds::established(case).into_iter().take_while(|line| {
        room.checked_sub(inquest_sdk::estimate_tokens(line)).map(|left| room = left).is_some()
    });
    pack.list("The history and the map of the code show:", established);

    // Commits may take a quarter of the room.
    let kept_for_evidence = pack.tokens_left() / 4 * 3;
    for commit in case.commits.iter().take(if case.intent() == Intent::Why { 3 } else { 1 }) {
        let text = format!(
            "\n<commit id=\"{}\" date=\"{:.10}\">\n{}\n</commit>\n",
            commit.id,
            commit.timestamp,
            clip(&commit.message, 600)
        );
        if pack.tokens_left().saturating_sub(inquest_sdk::estimate_tokens(&text)) >= kept_for_evidence {
            pack.always(&text);
        }
    }

    // What the critic asked for goes near the front, where there is still room.
    let mut evidence = widest(&case.evidence);
    let requested = case.chosen_as("requested");
    evidence[1..].sort_by_key(|e| requested.iter().all(|(_, wanted)| wanted.id != e.id));
    let mut left_out = Vec::new();
    for (place, piece) in evidence.iter().enumerate() {
        let room = pack.tokens_left().saturating_sub(OVERHEAD_TOKENS * 2);
        // Each piece may take a third of what is left, so the first ones get the most.
        let share = (room / (evidence.len() - place).min(3) as u32).max(SMALLEST_EXCERPT);
        if room < SMALLEST_EXCERPT && place > 0 {
            left_out.push(piece.id.clone());
            continue;
        }
        let Evidence { id, repository, path, name, .. } = piece;
        let origin =
            if case.repositories.len() > 1 { format!(" repository=\"{repository}\"") } else { String::new() };
        let content = excerpt(piece, &case.keywords, share);
        pack.always(&format!(
            "\n<evidence id=\"{id}\"{origin} file=\"{path}\" name=\"{name}\">\n{content}\n</evidence>\n"
        ));
    }
    pack.offer(&format!("\nAnswer from the evidence above: {}\n", clip(&case.question, 200)));
    left_out
}

/// The evidence in its order, with each passage replaced by the largest piece that holds it.
pub fn widest(all: &[Evidence]) -> Vec<&Evidence> {
    let mut widest: Vec<&Evidence> = Vec::new();
    for piece in all {
        let holds = |other: &&Evidence| {
            (&other.repository, &other.path) == (&piece.repository, &piece.path)
                && other.start_line <= piece.start_line
                && other.end_line >= piece.end_line
        };
        let holder = all.iter().filter(holds).max_by_key(|other| other.end_line - other.start_line);
        widest.extend(holder.filter(|holder| widest.iter().all(|other| other.id != holder.id)));
    }
    widest
}
