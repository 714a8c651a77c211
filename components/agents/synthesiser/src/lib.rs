//! The built-in synthesiser. It writes the answer, and cites only what the analyst cited.

mod arrange;
mod back_up;
mod reconcile;
mod thorough;

use inquest_sdk::dossier::Dossier;
use inquest_sdk::{Agent, CaseFile, Contribution, Depth, Host};

pub struct Synthesiser;

inquest_sdk::export_agent!(Synthesiser);

impl Agent for Synthesiser {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let analysis = case.analysis.as_ref().ok_or("there is no analysis to write an answer from")?;
        let synthesis = match (Depth::of(case, host), Dossier::of(case)) {
            (Depth::NoModel, _) => arrange::synthesise(case, analysis),
            (_, Some(dossier)) if dossier.is_empty() => thorough::not_found(analysis, &dossier),
            (Depth::Thorough, dossier) if !case.findings.selections.is_empty() => {
                thorough::synthesise(case, analysis, &dossier.unwrap_or_default(), host)?
            }
            _ if case.evidence.is_empty() => arrange::synthesise(case, analysis),
            (Depth::Brief, _) => reconcile::synthesise(case, analysis, host)?,
            _ => back_up::complete(case, analysis, reconcile::synthesise(case, analysis, host)?),
        };
        Ok(Contribution::Synthesis(synthesis))
    }
}
