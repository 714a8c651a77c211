//! The built-in analyst. It makes claims about fixed evidence, each with a quote.

mod back_up;
mod commits;
mod excerpt;
mod kinds;
mod lines;
mod namesakes;
mod quotes;
mod range;
mod reason;
mod source;
mod thorough;
mod verbatim;

use inquest_sdk::{Agent, CaseFile, Contribution, Depth, Host};

pub struct Analyst;

inquest_sdk::export_agent!(Analyst);

impl Agent for Analyst {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let analysis = match Depth::of(case, host) {
            Depth::Thorough if !case.findings.selections.is_empty() => thorough::analyse(case, host)?,
            // With no evidence, a model could only make something up.
            _ if case.evidence.is_empty() => namesakes::add(case, kinds::analyse(case)),
            Depth::NoModel => namesakes::add(case, kinds::analyse(case)),
            Depth::Brief => reason::analyse(case, host)?,
            Depth::SmallContext | Depth::Thorough => back_up::add(case, reason::analyse(case, host)?),
        };
        Ok(Contribution::Analysis(analysis))
    }
}
