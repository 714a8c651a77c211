//! Adds the claims that are picked by rule, for an answer that turns out not to stand on the model's.

use inquest_sdk::{Analysis, CaseFile};

use crate::{kinds, namesakes};

pub fn add(case: &CaseFile, mut analysis: Analysis) -> Analysis {
    for mut claim in namesakes::add(case, kinds::analyse(case)).claims {
        claim.heading = Some(format!("{}{}", Analysis::BACK_UP, claim.heading.unwrap_or_default()));
        analysis.claims.push(claim);
    }
    analysis
}
