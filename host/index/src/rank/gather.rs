//! Collects the files that may answer a question, one source of signals after another.

use inquest_question::Reading;

use super::candidates::{Candidate, Candidates};
use super::model::Cue;
use super::{links, meaning, named_symbols, places, quotations, wording};
use crate::snapshot::FileId;
use crate::{Error, Query, Snapshot};

/// How many files are ranked, unless more hits than that are asked for.
const SHORTLIST: usize = 40;

pub fn gather<'a>(
    snapshot: &'a Snapshot,
    query: &'a Query,
    reading: &'a Reading,
) -> Result<Candidates<'a>, Error> {
    let mut all = Candidates::new(snapshot, query, reading.search_terms())?;
    wording::add(&mut all);
    places::add(&mut all, reading)?;
    named_symbols::add(&mut all)?;
    quotations::add(&mut all)?;
    meaning::add(&mut all, query);

    let shortlist = all.most_promising(SHORTLIST.max(query.limit));
    links::add(&mut all, &shortlist)?;
    let mut kept: Vec<FileId> = shortlist.into_iter().map(|(file, _)| file).collect();
    kept.sort_unstable();
    all.files.retain(|file, found| kept.binary_search(file).is_ok() || found.cues[Cue::Called] > 0.0);
    all.files.values_mut().for_each(Candidate::sort_chunks);
    Ok(all)
}
