//! "Where is an empty cart refused?": the lines that decide it.

use inquest_sdk::Host;

use crate::passages::Ranking;
use crate::search::Search;
use crate::text::shape;

const PLACES: usize = 6;
const LINES: usize = 40;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    if let Some(first) = ranking.answer(search, PLACES, LINES)? {
        let text = ranking.text(first.chunk);
        let mut code = text.lines[first.lines].iter().filter(|line| line.is_code() && !text.is_prose);
        search.achieved(
            "decision_found",
            code.any(|line| shape::is_condition(&line.text) || shape::is_failure(&line.text)),
        );
    }
    Ok(())
}
