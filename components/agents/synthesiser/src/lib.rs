//! The built-in synthesiser. It writes the answer, and cites only what the analyst cited.

mod arrange;
mod reconcile;

use inquest_sdk::{Agent, Case, CaseFile, Contribution, Host};

pub struct Synthesiser;

inquest_sdk::export_agent!(Synthesiser);

impl Agent for Synthesiser {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let analysis = case.analysis.as_ref().ok_or("there is no analysis to write an answer from")?;
        let synthesis = if case.granted("model") && !case.evidence.is_empty() {
            reconcile::synthesise(case, analysis, host)?
        } else {
            arrange::synthesise(case, analysis)
        };
        Ok(Contribution::Synthesis(synthesis))
    }
}
