//! Has a model with room for it read the cited passages, write the answer, and say how far they support it.

use inquest_sdk::dossier::{Dossier, commit_heading, evidence_heading};
use inquest_sdk::serde_json::{self, Value};
use inquest_sdk::{
    Analysis, Case, CaseFile, Claim, Host, Pack, Severity, Synthesis, clip, compact_lines, write_answer,
};

use crate::back_up;
use crate::reconcile::is_sound;

const REVIEW: &str = "<review";
const LONGEST_LINE: usize = 600;
/// Kept for what follows the claims.
const CLOSING_TOKENS: u32 = 600;

pub fn synthesise(
    case: &CaseFile,
    analysis: &Analysis,
    dossier: &Dossier,
    host: &impl Host,
) -> Result<Synthesis, String> {
    let claims =
        Vec::from_iter(analysis.own_claims().filter(|(number, claim)| is_sound(case, *number, claim)));
    let fill = |pack: &mut Pack| write_prompt(case, analysis, &claims, dossier, pack);
    let text = without_json(write_answer(include_str!("thorough.txt"), case, host, fill)?);
    let (answer, review) = match text.rsplit_once(REVIEW).filter(|(_, review)| review.contains("answered")) {
        Some((answer, review)) => (answer.trim_end(), review),
        None => (text.as_str(), ""),
    };
    let verdict = attribute(review, "answered");
    host.achieved("answered_fully", f64::from(verdict == "fully"));
    host.achieved("answered_not", f64::from(verdict == "no"));
    let unsupported = numbers(attribute(review, "unsupported"));
    let rejected = claims.iter().filter(|(number, _)| unsupported.contains(number)).count();
    host.achieved("claims_unsupported", rejected as f64 / claims.len().max(1) as f64);

    let synthesis = Synthesis {
        answer: answer.to_owned(),
        citations: Vec::new(),
        addressed: numbers(attribute(review, "met")),
    };
    Ok(back_up::complete(case, analysis, synthesis))
}

/// The answer when the navigator's model has searched and kept nothing.
pub fn not_found(analysis: &Analysis, dossier: &Dossier) -> Synthesis {
    let mut answer = analysis.hypothesis.clone();
    if !dossier.look_ups.is_empty() {
        answer += "\n\nThese look-ups were made:\n";
        answer.extend(dossier.look_ups.iter().map(|look_up| format!("\n- `{}`", look_up.replace('`', "'"))));
    }
    Synthesis { answer, ..Synthesis::default() }
}

/// Some servers hold every reply to JSON.
fn without_json(text: String) -> String {
    let json: Value = serde_json::from_str(&text).unwrap_or_default();
    json["answer"].as_str().map_or(text, str::to_owned)
}

fn attribute<'a>(review: &'a str, name: &str) -> &'a str {
    let after = review.split_once(&format!("{name}=")).map_or("", |(_, after)| after);
    after.split(['"', '\'']).nth(1).unwrap_or_default().trim()
}

fn numbers(text: &str) -> Vec<u32> {
    text.split(|character: char| !character.is_ascii_digit())
        .filter_map(|number| number.parse().ok())
        .collect()
}

fn write_prompt(
    case: &CaseFile,
    analysis: &Analysis,
    claims: &[(u32, &Claim)],
    dossier: &Dossier,
    pack: &mut Pack,
) {
    pack.always(&case.question_in_context());
    pack.always(&format!("In short: {}\n", clip(&analysis.hypothesis, 1_500)));
    let mut shown: Vec<(u32, &Claim)> = Vec::new();
    for (place, &(number, claim)) in claims.iter().enumerate() {
        let is_same_source = shown.last().is_some_and(|(_, before)| before.evidence == claim.evidence);
        let source =
            if is_same_source { String::new() } else { format!("\n{}\n", heading(case, claim, dossier)) };
        let holder = shown
            .iter()
            .find(|(_, other)| other.evidence == claim.evidence && other.quote.contains(&claim.quote));
        // Each passage may take a few times its share, so that a long one does not crowd out the claims after it.
        let share =
            pack.tokens_left().saturating_sub(CLOSING_TOKENS) as usize / (claims.len() - place).min(4);
        let passage = match holder {
            Some((other, _)) if !claim.quote.is_empty() => format!("(in the passage of [{other}])"),
            _ => clip(&passage(case, claim), share * 2),
        };
        if !pack.offer(&format!("{source}[{number}] {}\n{passage}\n", clip(&claim.text, 600))) {
            pack.always(&format!("\nThere was no room for {} more claims.\n", claims.len() - place));
            break;
        }
        shown.push((number, claim));
    }
    pack.list("Listed or counted:", dossier.counted.iter().map(|fact| (*fact).to_owned()));
    pack.list("Look-ups that were made:", dossier.look_ups.iter().map(|it| (*it).to_owned()));
    pack.list("Not seen:", analysis.gaps.iter().map(|gap| clip(gap, 300)));
    let challenges = (1..).zip(case.critique.iter().flat_map(|critique| &critique.challenges));
    let challenges = challenges.filter(|(_, challenge)| challenge.severity != Severity::Low);
    pack.list(
        "Challenges:",
        challenges.map(|(number, it)| format!("{number}. {}", clip(&it.description, 400))),
    );
}

fn heading(case: &CaseFile, claim: &Claim, dossier: &Dossier) -> String {
    let note = dossier.note_on(&claim.evidence);
    let commit = case.commits.iter().find(|commit| commit.id == claim.evidence);
    let of_evidence =
        case.evidence_with_id(&claim.evidence).map(|evidence| evidence_heading(case, evidence, note));
    of_evidence.or(commit.map(|commit| commit_heading(commit, note))).unwrap_or_default()
}

/// The quote, with its first line indented as it is in the source.
fn passage(case: &CaseFile, claim: &Claim) -> String {
    let content =
        case.evidence_with_id(&claim.evidence).and_then(|it| it.content.as_deref()).unwrap_or_default();
    let before = content.split_once(&claim.quote).and_then(|(before, _)| before.rsplit('\n').next());
    let indent = before.filter(|before| before.trim().is_empty()).unwrap_or_default();
    let mut lines = compact_lines(&format!("{indent}{}", claim.quote), LONGEST_LINE);
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}
