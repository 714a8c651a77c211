//! The answer that each kind of question gets with no model, in a file named for it.
//!
//! Its lead sentence is the analysis's hypothesis, and its quotes are the claims. The navigator may have gathered
//! for another kind than the question's, so the shape is chosen by the reasons that it gave.

mod flow;
mod howto;
mod list;
mod matches;
mod overview;
mod passages;
mod relations;
mod uses;
mod why;

use inquest_sdk::{Analysis, CaseFile, Claim, Intent};

use crate::lines;

/// A lead sentence, and the claims that it rests on.
pub struct Shape {
    pub lead: String,
    pub claims: Vec<Claim>,
}

pub fn analyse(case: &CaseFile) -> Analysis {
    let shapes = [overview::shape, flow::shape, list::shape, relations::shape, howto::shape, passages::shape];
    let Some(Shape { lead, mut claims }) = shapes.iter().find_map(|shape| shape(case)) else {
        return matches::analyse(case);
    };
    claims.extend(why::claims(case, Intent::Code).into_iter().filter(|_| passages::shape(case).is_some()));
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
