//! Anything else: the definitions that matter, with the lines that matter.

use inquest_sdk::Host;

use super::relations;
use crate::passages::Ranking;
use crate::search::Search;

const PLACES: usize = 5;
const LINES: usize = 38;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let Some(first) = ranking.answer(search, PLACES, LINES)? else { return Ok(()) };
    let found = &ranking.chunks[first.chunk];
    if found.defines.is_some() {
        let evidence = &found.text.evidence;
        relations::cite_a_few_users(
            search,
            "callers",
            &evidence.repository,
            format!("{}:{}", evidence.path, found.text.number(first.focus)),
        )?;
    }
    Ok(())
}
