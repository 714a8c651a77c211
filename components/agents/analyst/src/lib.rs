//! The built-in analyst. It makes claims about fixed evidence, each with a quote.

mod commits;
mod excerpt;
mod kinds;
mod lines;
mod namesakes;
mod quotes;
mod reason;
mod source;
mod verbatim;

use inquest_sdk::{Agent, Case, CaseFile, Contribution, Host};

pub struct Analyst;

inquest_sdk::export_agent!(Analyst);

impl Agent for Analyst {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        // With no evidence, a model could only make something up.
        let analysis = if case.granted("model") && !case.evidence.is_empty() {
            reason::analyse(case, host)?
        } else {
            namesakes::add(case, kinds::analyse(case))
        };
        Ok(Contribution::Analysis(analysis))
    }
}
