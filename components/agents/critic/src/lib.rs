//! The built-in critic. It sees the names of the evidence and never its content, so it judges coverage.

mod attack;
mod coverage;
mod thorough;

use inquest_sdk::dossier::Dossier;
use inquest_sdk::{Agent, CaseFile, Contribution, Critique, Depth, Host};

pub struct Critic;

inquest_sdk::export_agent!(Critic);

impl Agent for Critic {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let critique = match (Depth::of(case, host), Dossier::of(case)) {
            (_, Some(dossier)) if dossier.is_empty() => {
                Critique { summary: "The search found nothing to review.".to_owned(), ..Critique::default() }
            }
            (Depth::Thorough, Some(dossier)) => thorough::critique(case, &dossier, host)?,
            (Depth::NoModel, _) => coverage::critique(case),
            _ if case.evidence.is_empty() => coverage::critique(case),
            (depth, _) => attack::critique(case, host, depth)?,
        };
        Ok(Contribution::Critique(critique))
    }
}
