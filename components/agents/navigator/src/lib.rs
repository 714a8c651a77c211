//! The built-in navigator. It gathers the evidence that a question's kind calls for, and never answers.
//!
//! `kinds` has a file for each kind. They build on `passages`, which finds the lines that most likely hold an
//! answer, and on the map. Where a choice is made among many, a fitted model makes it: see `judge`.
//! With a language model that has room for it, `explore` goes on from there.

mod commits;
mod earlier;
mod explore;
mod graph;
pub mod judge;
mod kinds;
mod namesakes;
mod passages;
mod past;
mod rephrase;
mod search;
mod subject;
mod text;
mod topic;

use inquest_sdk::dossier::Dossier;
use inquest_sdk::{Agent, CaseFile, Contribution, Depth, Findings, Host};

use judge::{Fitted, Judge};
use search::Search;

/// Of the files that the critic found missing, this many are fetched, with this many chunks of each.
const MOST_REQUESTED_FILES: usize = 4;
const CHUNKS_PER_REQUESTED_FILE: u32 = 2;

pub struct Navigator;

inquest_sdk::export_agent!(Navigator);

impl Agent for Navigator {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        navigate(case, host, &Fitted).map(Contribution::Findings)
    }
}

/// The tool that fits the models brings a judge of its own.
pub fn navigate(case: &CaseFile, host: &impl Host, judge: &dyn Judge) -> Result<Findings, String> {
    let mut search = Search::new(case, host, judge);
    if case.stage.round == 0 {
        kinds::gather(&mut search)?;
        namesakes::gather(&mut search)?;
        if search.depth == Depth::Thorough {
            explore::from_first_evidence(&mut search)?;
        }
    } else if search.depth == Depth::Thorough && Dossier::of(case).is_some() {
        explore::for_what_is_missing(&mut search)?;
    } else {
        let missing_files = case.critique.iter().flat_map(|critique| &critique.missing_files);
        for path in missing_files.take(MOST_REQUESTED_FILES) {
            search.choose_from_file(path, "requested", CHUNKS_PER_REQUESTED_FILE)?;
        }
    }
    Ok(search.findings)
}
