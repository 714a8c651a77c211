//! A pasted report or trace, or a long question: the functions to look at first, in the order that search gives them.

use inquest_sdk::Host;

use crate::passages::{Passage, Ranking};
use crate::search::Search;

const FUNCTIONS: usize = 7;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let mut passages: Vec<Passage> = Vec::new();
    for chunk in 0..ranking.chunks.len() {
        let is_shown = |other: &Passage| {
            let (this, other) = (ranking.evidence(chunk), ranking.evidence(other.chunk));
            this.path == other.path && this.name == other.name
        };
        if passages.len() < FUNCTIONS && !passages.iter().any(is_shown) {
            let best = ranking.lines.iter().find(|line| line.chunk == chunk);
            passages.extend(best.map(|it| Passage {
                chunk,
                focus: it.line,
                lines: ranking.text(chunk).passage(it.line),
                chance: it.chance,
            }));
        }
    }
    search.achieved("shown_chance", passages.iter().map(|passage| passage.chance).sum::<f32>());
    let citations = ranking.citations(search, &passages, "answer")?;
    search.cite(citations)
}
