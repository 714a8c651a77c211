//! Ties a weak model's answer to its verified claims, and adds the quotes that need no model.

use inquest_sdk::{Analysis, CaseFile, Claim, Synthesis, words};

use crate::arrange::sections;
use crate::reconcile::is_sound;

/// The share of a sentence's words that a claim must have, to be taken for its source.
const LEAST_SHARE: f64 = 0.4;

/// An answer that marks at least one sound claim is left as it is.
pub fn complete(case: &CaseFile, analysis: &Analysis, mut synthesis: Synthesis) -> Synthesis {
    let sound = (1..).zip(&analysis.claims).filter(|(number, claim)| is_sound(case, *number, claim));
    let own = Vec::from_iter(analysis.own_claims());
    let (by_model, by_rule): (Vec<_>, Vec<_>) = sound.partition(|claim| own.contains(claim));
    let is_marked = |(number, _): &(u32, &Claim)| has_marker(&synthesis.answer, *number);
    if synthesis.answer.trim().is_empty() || by_model.iter().any(is_marked) {
        return synthesis;
    }
    // The model was not shown these claims, so it has made up any marker of one.
    for (number, _) in &by_rule {
        synthesis.answer = synthesis.answer.replace(&format!(" [{number}]"), "");
    }
    synthesis.answer = with_markers(synthesis.answer.trim(), &by_model);
    synthesis.citations = by_model.iter().chain(&by_rule).map(|(number, _)| *number).collect();
    if !by_rule.is_empty() {
        synthesis.answer +=
            &format!("\n\nThese quotes were found without the model.\n{}", sections(case, &by_rule));
    }
    synthesis
}

/// Whether the number stands in brackets, alone or among others.
fn has_marker(answer: &str, number: u32) -> bool {
    let insides =
        answer.split(['[', '【', '［']).skip(1).filter_map(|rest| rest.split_once([']', '】', '］']));
    insides.flat_map(|(inside, _)| inside.split(',')).any(|marked| marked.trim().parse() == Ok(number))
}

/// Ends each sentence with the marker of the claim that has the most of its words, if one has enough.
fn with_markers(answer: &str, claims: &[(u32, &Claim)]) -> String {
    let mark = |sentence: &str| {
        let wanted = words::keywords(sentence);
        let share = |claim: &Claim| {
            let terms = words::terms(&format!("{} {}", claim.text, claim.quote));
            wanted.iter().filter(|(_, term)| terms.contains(term)).count() as f64 / wanted.len().max(1) as f64
        };
        let best = claims
            .iter()
            .rev()
            .map(|(number, claim)| (number, share(claim)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let (words, ending) = sentence.split_at(sentence.trim_end().trim_end_matches('.').len());
        match best.filter(|(_, share)| *share >= LEAST_SHARE) {
            Some((number, _)) => format!("{words} [{number}]{ending}"),
            None => sentence.to_owned(),
        }
    };
    answer.split_inclusive('\n').flat_map(|line| line.split_inclusive(". ")).map(mark).collect()
}
