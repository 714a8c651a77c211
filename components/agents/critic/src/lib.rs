//! The built-in critic. It sees the names of the evidence and never its content, so it judges coverage.

mod attack;
mod coverage;

use inquest_sdk::{Agent, Case, CaseFile, Contribution, Host};

pub struct Critic;

inquest_sdk::export_agent!(Critic);

impl Agent for Critic {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let critique = if case.granted("model") && !case.evidence.is_empty() {
            attack::critique(case, host)?
        } else {
            coverage::critique(case)
        };
        Ok(Contribution::Critique(critique))
    }
}
