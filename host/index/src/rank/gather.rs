//! Collects the files that may answer a question, one source of features after another.

use inquest_question::Reading;

use super::candidates::{Candidate, Candidates};
use super::model::Feature;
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
    let mut candidates = Candidates::new(snapshot, query, reading.search_terms())?;
    wording::add(&mut candidates);
    places::add(&mut candidates, reading)?;
    named_symbols::add(&mut candidates)?;
    quotations::add(&mut candidates)?;
    meaning::add(&mut candidates, query);

    let shortlist = candidates.best_by_rough_rank(SHORTLIST.max(query.limit));
    links::add(&mut candidates, &shortlist)?;
    let mut kept: Vec<FileId> = shortlist.into_iter().map(|(file, _)| file).collect();
    kept.sort_unstable();
    candidates
        .files
        .retain(|file, found| kept.binary_search(file).is_ok() || found.features[Feature::Called] > 0.0);
    candidates.files.values_mut().for_each(Candidate::sort_chunks);
    Ok(candidates)
}
