//! The terms that confidence is the sum of, and how each doubt lowers it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const HIGH: f64 = 0.75;
const MEDIUM: f64 = 0.5;

/// What the `classic` formula takes for the hint of an analyst that failed.
const FAILED_HINT: f64 = 0.1;
const PER_UNKNOWN_NAME: f64 = 0.1;
const PER_FAILED_STAGE: f64 = 0.15;

/// One reason why the confidence is what it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Term {
    pub name: String,
    pub value: f64,
    pub detail: String,
    /// The measurements that the value is computed from.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inputs: BTreeMap<String, f64>,
}

impl Term {
    pub(super) fn new(name: &str, value: f64, detail: impl Into<String>) -> Self {
        Self { name: name.to_owned(), value, detail: detail.into(), inputs: BTreeMap::new() }
    }
}

pub fn total(terms: &[Term]) -> f64 {
    // In binary, 0.7 - 0.2 falls just short of 0.5, and would get the wrong label. Adding 0 turns -0 into 0.
    let sum: f64 = terms.iter().map(|term| term.value).sum();
    ((sum * 1e9).round() / 1e9).clamp(0.0, 1.0) + 0.0
}

pub fn label(confidence: f64) -> &'static str {
    if confidence >= HIGH {
        "high"
    } else if confidence >= MEDIUM {
        "medium"
    } else {
        "low"
    }
}

/// The terms of the `classic` formula. `None` stands for a stage that failed or did not run.
pub(crate) fn classic(hint: Option<f64>, adjustment: Option<f64>) -> Vec<Term> {
    vec![
        match hint {
            Some(hint) => Term::new("analyst", hint, "the analyst's hint"),
            None => Term::new("analyst", FAILED_HINT, "the analyst failed"),
        },
        match adjustment {
            Some(adjustment) => Term::new("critic", adjustment, "the critic's adjustment"),
            None => Term::new("critic", 0.0, "no critique"),
        },
    ]
}

/// Everything that can lower the evidence term.
#[derive(Debug, Default)]
pub(crate) struct Doubts {
    /// The hint and the adjustment, where a model or a plugin gave them. Without a model the
    /// built-in agents judge by coverage, which the evidence term already counts.
    pub hint: Option<f64>,
    pub adjustment: Option<f64>,
    pub claims: usize,
    /// Claims whose quote was not found, or that a verifier rejected.
    pub unsound_claims: usize,
    /// Whether the answer ties none of its statements to a claim.
    pub uncited: bool,
    pub unknown_names: usize,
    pub failed_stages: usize,
}

/// The evidence term, and then a negative term for each doubt that there is.
pub(crate) fn lowered(evidence: Term, doubts: &Doubts) -> Vec<Term> {
    let mut terms = vec![evidence];
    let Doubts { hint, adjustment, claims, unsound_claims, uncited, unknown_names, failed_stages } = *doubts;
    if let Some(hint) = hint {
        lower_to(&mut terms, hint, "analyst", format!("the analyst's hint is {hint:.2}"));
    }
    if let Some(adjustment) = adjustment {
        let target = total(&terms) + adjustment;
        lower_to(&mut terms, target, "critic", "the critic's adjustment");
    }
    if unsound_claims > 0 {
        let target = total(&terms) * (1.0 - unsound_claims as f64 / claims as f64);
        lower_to(
            &mut terms,
            target,
            "unverified",
            format!("{unsound_claims} of {claims} claims failed their check"),
        );
    }
    if uncited {
        let target = (total(&terms) / 2.0).min(MEDIUM - 0.01);
        lower_to(&mut terms, target, "uncited", "the answer cites nothing");
    }
    if unknown_names > 0 {
        let target = total(&terms).min(HIGH) - PER_UNKNOWN_NAME * unknown_names.min(3) as f64;
        lower_to(
            &mut terms,
            target,
            "unknown_names",
            format!("names that are not in the repository: {unknown_names}"),
        );
    }
    if failed_stages > 0 {
        let target = total(&terms) - PER_FAILED_STAGE * failed_stages.min(2) as f64;
        lower_to(&mut terms, target, "failed_stages", format!("stages that failed: {failed_stages}"));
    }
    terms
}

/// Adds the term that brings the total down to `target`, unless it is that low already.
fn lower_to(terms: &mut Vec<Term>, target: f64, name: &str, detail: impl Into<String>) {
    let change = ((target.max(0.0) - total(terms)) * 100.0).round() / 100.0;
    if change < 0.0 {
        terms.push(Term::new(name, change, detail));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn classic_is_the_clamped_sum_and_labels_start_at_their_bounds() {
        let of = |hint, adjustment| total(&classic(hint, adjustment));
        assert_eq!(
            [of(Some(0.7), Some(-0.2)), of(Some(0.95), Some(0.1)), of(None, Some(-0.3))],
            [0.5, 1.0, 0.0]
        );
        assert_eq!([0.75, 0.749, 0.5, 0.499].map(label), ["high", "medium", "medium", "low"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn doubts_only_lower_confidence(
            hundredths in 0..=100u8,
            hint in proptest::option::of(0.0..=1.0),
            adjustment in proptest::option::of(-0.3..=0.1),
            (sound, unsound_claims, unknown_names, failed_stages) in (0..4usize, 0..4usize, 0..4usize, 0..4usize),
            uncited: bool,
        ) {
            let evidence = f64::from(hundredths) / 100.0;
            let claims = sound + unsound_claims;
            let doubts = Doubts { hint, adjustment, claims, unsound_claims, uncited, unknown_names, failed_stages };
            let confidence = total(&lowered(Term::new("evidence", evidence, ""), &doubts));
            prop_assert!((0.0..=evidence).contains(&confidence));
            prop_assert!(unknown_names == 0 || label(confidence) != "high");
            prop_assert!(!uncited || label(confidence) == "low");
        }
    }
}
