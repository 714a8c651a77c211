//! The answer that each kind of question gets with no model, in a file named for it.
//!
//! Its lead sentence is the analysis's hypothesis, and its quotes are the claims. The navigator may have gathered
//! for another kind than the question's, so the shape is chosen by the reasons that it gave.

mod change;
mod flow;
mod howto;
mod list;
mod matches;
mod overview;
mod passages;
mod people;
mod rationale;
mod relations;
mod telling;
mod uses;
mod why;

use inquest_sdk::{Analysis, CaseFile, Claim, Intent, clip};

use crate::lines;
use crate::verbatim::Shape;

/// What was counted or resolved about people, commits or a change under review. No quote holds it.
pub fn established(case: &CaseFile) -> Vec<String> {
    let Some(Shape { lead, claims }) = people::shape(case).or_else(|| change::shape(case)) else {
        return Vec::new();
    };
    let described = claims.into_iter().map(|Claim { evidence, heading, text, quote }| {
        format!("- [{evidence}] {}: {text}: {}", heading.unwrap_or_default(), clip(&quote, 200))
    });
    lead.lines().map(str::to_owned).chain(described).collect()
}

pub fn analyse(case: &CaseFile) -> Analysis {
    let shapes = [
        people::shape,
        change::shape,
        why::shape,
        overview::shape,
        flow::shape,
        list::shape,
        relations::shape,
        howto::shape,
        passages::shape,
    ];
    let Some(Shape { lead, mut claims }) = shapes.iter().find_map(|shape| shape(case)) else {
        return matches::analyse(case);
    };
    claims.extend(
        rationale::claims(case, Intent::Code).into_iter().filter(|_| passages::shape(case).is_some()),
    );
    let coverage = lines::coverage(&case.keywords, &claims);
    Analysis {
        hypothesis: lead,
        reasoning: format!(
            "The quotes hold {:.0}% of the question's words, with rare words counting for more.",
            coverage * 100.0
        ),
        claims,
        uncertainty: "The quotes were picked by their words and their shape. No model has read them."
            .to_owned(),
        gaps: Vec::new(),
        confidence_hint: coverage,
    }
}
