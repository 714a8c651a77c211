//! The built-in navigator. It gathers evidence and never answers.

mod gather;
mod graph;
mod rephrase;
mod search;
mod users;

use inquest_sdk::{Agent, CaseFile, Contribution, Host};

use search::Search;

/// Of the files that the critic found missing, this many are fetched, with this many chunks of each.
const MOST_REQUESTED_FILES: usize = 4;
const CHUNKS_PER_REQUESTED_FILE: u32 = 2;

struct Navigator;

inquest_sdk::export_agent!(Navigator);

impl Agent for Navigator {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let mut search = Search::new(case, host);
        if case.stage.round == 0 {
            gather::first_round(&mut search)?;
        } else {
            let missing_files = case.critique.iter().flat_map(|critique| &critique.missing_files);
            for path in missing_files.take(MOST_REQUESTED_FILES) {
                search.choose_from_file(path, "requested", CHUNKS_PER_REQUESTED_FILE)?;
            }
        }
        Ok(Contribution::Findings(search.findings))
    }
}
