//! A reply of the map at the terminal.

use inquest_operations::map::{Definition, MapReply};

use super::rows::Rows;
use super::source::{listing, place};
use crate::terminal::{FAINT, PLACE, PLAIN, STRONG, paint};

/// Of what else an unambiguous name could mean.
const MOST_NAMESAKES: usize = 3;

pub fn reply(reply: &MapReply) -> String {
    let mut rows = Rows::default();
    rows.prose("Answer", PLAIN, &reply.summary);
    if let Some(target) = &reply.target {
        rows.line("Defined", &definition(target));
    }
    for (label, sites) in [("Resolved", &reply.resolved), ("Possible", &reply.possible)] {
        for site in sites {
            let line = site.edge.line;
            let at = paint(PLACE, &place(&site.edge.file_path, line, line));
            rows.line(label, &format!("{at}  {}", paint(STRONG, &site.name(reply.query))));
            listing(&[(line, site.text.as_str())], Rows::room())
                .iter()
                .for_each(|line| rows.line(label, line));
        }
    }
    reply.definitions.iter().for_each(|it| rows.line("Holds", &definition(it)));
    let (label, most) =
        if reply.is_ambiguous { ("Candidates", usize::MAX) } else { ("Namesakes", MOST_NAMESAKES) };
    reply.candidates.iter().take(most).for_each(|it| rows.line(label, &definition(it)));
    if let Some(offset) = reply.next_offset {
        rows.line("More", &format!("--offset {offset}"));
    }
    rows.finish()
}

fn definition(Definition { symbol, kind, file_path, line, .. }: &Definition) -> String {
    format!(
        "{}  {} {}",
        paint(PLACE, &place(file_path, *line, *line)),
        paint(STRONG, symbol),
        paint(FAINT, kind)
    )
}
