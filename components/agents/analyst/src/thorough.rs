//! Has a model with room for it make as many claims as the answer needs, each on a range of lines.

use inquest_sdk::dossier::{Dossier, commit_heading, evidence_heading};
use inquest_sdk::serde::Deserialize;
use inquest_sdk::serde_json::json;
use inquest_sdk::{Analysis, Ask, Case, CaseFile, Claim, Host, Pack, Severity, clip, compact_lines, schema};

use crate::excerpt::excerpt;
use crate::{back_up, kinds, range, reason};

/// With those that may back them up, they stay within the three digits of a marker.
const MOST_CLAIMS: usize = 300;
const LONGEST_LINE: usize = 600;
/// In characters, of the message of each of many commits, and of each of a few.
const SHORT_MESSAGE: usize = 200;
const LONG_MESSAGE: usize = 3_000;
const FEW_COMMITS: usize = 6;
/// An excerpt with less room than this says nothing.
const SMALLEST_EXCERPT: u32 = 200;
/// Kept for what follows the evidence.
const CLOSING_TOKENS: u32 = 600;

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct ModelAnalysis {
    claims: Vec<ModelClaim>,
    hypothesis: String,
    gaps: Vec<String>,
    confidence_hint: f64,
}

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct ModelClaim {
    evidence: String,
    quote: String,
    through: String,
    text: String,
}

pub fn analyse(case: &CaseFile, host: &impl Host) -> Result<Analysis, String> {
    let explored = Dossier::of(case);
    if let Some(dossier) = explored.as_ref().filter(|dossier| dossier.is_empty()) {
        host.achieved("is_thorough", 1.0);
        let hypothesis = format!("Not found here. {}", dossier.not_found).trim_end().to_owned();
        return Ok(Analysis { hypothesis, ..Analysis::default() });
    }
    let established = if explored.is_some() { Vec::new() } else { kinds::established(case) };
    let dossier = explored.unwrap_or_else(|| Dossier {
        evidence: reason::widest(&case.evidence).into_iter().map(|evidence| (evidence, "")).collect(),
        commits: case.commits.iter().map(|commit| (commit, "")).collect(),
        counted: established.iter().map(String::as_str).collect(),
        ..Dossier::default()
    });

    let claim =
        schema::object(["evidence", "quote", "through", "text"].map(|name| (name, schema::any_text())));
    let schema = schema::object([
        ("claims", schema::any_list(claim)),
        ("hypothesis", schema::any_text()),
        ("gaps", schema::any_list(schema::any_text())),
        ("confidence_hint", json!({ "type": "number" })),
    ]);
    let ask = Ask { system: include_str!("thorough.txt"), schema, max_output_tokens: 8_000, share: 1.0 };
    let mut left_out = 0;
    let reply: ModelAnalysis = ask.send(case, host, |pack| left_out = write_prompt(case, &dossier, pack))?;
    if reply.hypothesis.trim().is_empty() && reply.claims.is_empty() {
        return Err("the model gave neither a hypothesis nor a claim".to_owned());
    }

    let mut gaps = Vec::from_iter(reply.gaps.into_iter().filter(|gap| !gap.trim().is_empty()));
    let cut = reply.claims.len().saturating_sub(MOST_CLAIMS) + left_out;
    gaps.extend((cut > 0).then(|| format!("There was no room for {cut} more pieces of evidence.")));
    let mut claims = Vec::new();
    let mut is_any_found = reply.claims.is_empty();
    for claim in reply.claims.into_iter().take(MOST_CLAIMS) {
        let found = range_of(&claim, &dossier);
        is_any_found |= found.is_some();
        // What is not found is left for the host to refuse.
        let (evidence, quote) = found.unwrap_or((claim.evidence, claim.quote));
        let claim = Claim { text: claim.text, evidence, quote, heading: None };
        if !claims.contains(&claim) {
            claims.push(claim);
        }
    }
    let confidence_hint = reply.confidence_hint.clamp(0.0, 1.0);
    let analysis =
        Analysis { hypothesis: reply.hypothesis, claims, gaps, confidence_hint, ..Analysis::default() };
    if !is_any_found {
        // A model that can copy no line is a weak one, however large its context.
        return Ok(back_up::add(case, analysis));
    }
    host.achieved("is_thorough", 1.0);
    Ok(analysis)
}

/// The id of what holds the claim's first line, and all from there to its last.
fn range_of(claim: &ModelClaim, dossier: &Dossier) -> Option<(String, String)> {
    let named = claim.evidence.trim_matches(['[', ']', '<', '>', ' ']).to_uppercase();
    let contents = dossier.evidence.iter().map(|(it, _)| (&it.id, it.content.as_deref().unwrap_or_default()));
    let messages = dossier.commits.iter().map(|(it, _)| (&it.id, it.message.as_str()));
    let mut sources = Vec::from_iter(contents.chain(messages));
    // A model may mix up two ids.
    sources.sort_by_key(|(id, _)| **id != named);
    sources.into_iter().find_map(|(id, source)| {
        Some((id.clone(), range::between(source, &claim.quote, &claim.through)?.to_owned()))
    })
}

/// Returns how many pieces did not fit. A second round adds to the end, so the start stays in the provider's cache.
fn write_prompt(case: &CaseFile, dossier: &Dossier, pack: &mut Pack) -> usize {
    pack.always(&case.question_in_context());
    let mut left_out = 0;
    let longest = if dossier.commits.len() <= FEW_COMMITS { LONG_MESSAGE } else { SHORT_MESSAGE };
    for (commit, note) in &dossier.commits {
        let text = format!(
            "\n<{}> {}\n{}\n",
            commit.id,
            commit_heading(commit, note),
            clip(&commit.message, longest)
        );
        left_out += usize::from(pack.tokens_left() < 2 * CLOSING_TOKENS || !pack.offer(&text));
    }
    for (evidence, note) in &dossier.evidence {
        let heading = format!("\n<{}> {}\n", evidence.id, evidence_heading(case, evidence, note));
        let mut lines = compact_lines(evidence.content.as_deref().unwrap_or_default(), LONGEST_LINE);
        lines.retain(|line| !line.is_empty());
        let whole = format!("{heading}{}\n", lines.join("\n"));
        let room = pack.tokens_left().saturating_sub(CLOSING_TOKENS);
        if inquest_sdk::estimate_tokens(&whole) <= room {
            pack.always(&whole);
        } else if room >= 2 * SMALLEST_EXCERPT {
            pack.always(&format!("{heading}{}\n", excerpt(evidence, &case.keywords, room / 2)));
        } else {
            left_out += 1;
        }
    }
    pack.list("Listed or counted:", dossier.counted.iter().map(|fact| (*fact).to_owned()));
    pack.list("Look-ups that were made:", dossier.look_ups.iter().map(|it| (*it).to_owned()));
    pack.list("Not found:", Some(dossier.not_found.to_owned()).filter(|text| !text.is_empty()));
    let challenges =
        case.critique.iter().flat_map(|it| &it.challenges).filter(|it| it.severity != Severity::Low);
    pack.list("A critic has raised:", challenges.map(|it| clip(&it.description, 400)));
    left_out
}
