//! Returns the least that the role in its stage's name has to.

use inquest_sdk::{Agent, Analysis, CaseFile, Contribution, Critique, Findings, Host, Synthesis};

struct Empty;

inquest_sdk::export_agent!(Empty);

impl Agent for Empty {
    fn run(case: &CaseFile, _: &impl Host) -> Result<Contribution, String> {
        Ok(match case.stage.name.as_str() {
            "navigator" => Contribution::Findings(Findings::default()),
            "analyst" => Contribution::Analysis(Analysis::default()),
            "critic" => Contribution::Critique(Critique::default()),
            _ => Contribution::Synthesis(Synthesis { answer: "Nothing.".to_owned(), ..Synthesis::default() }),
        })
    }
}
