//! Collects the chunks that may answer a question, and then measures them.

use inquest_question::Reading;

use super::candidates::Candidates;
use super::file_names::telling_names;
use super::{close_reading, links, meaning, named_symbols, nature, places, quotations, shortlist, wording};
use crate::{Error, Query, Snapshot};

pub fn gather<'a>(
    snapshot: &'a Snapshot,
    query: &'a Query,
    reading: &'a Reading,
) -> Result<Candidates<'a>, Error> {
    let mut candidates = Candidates::new(snapshot, query, reading.search_terms())?;
    let shortlist = shortlist::add(&mut candidates, query)?;
    named_symbols::add(&mut candidates)?;
    quotations::add(&mut candidates)?;
    meaning::add(&mut candidates, query)?;
    places::add(&mut candidates, reading)?;
    links::add(&mut candidates, &shortlist)?;

    // No candidate is added from here on.
    candidates.share_features_of_files();
    links::take_roots(&mut candidates);
    let file_names = telling_names(snapshot, candidates.chunks.values().map(|found| found.file))?;
    wording::add(&mut candidates, &file_names);
    close_reading::add(&mut candidates, &file_names);
    named_symbols::add_members_and_users(&mut candidates);
    meaning::credit_those_without_vectors(&mut candidates, query);
    nature::add(&mut candidates);
    Ok(candidates)
}
