//! Reads some lines of a file, whichever chunks they lie in.

use crate::{Chunk, Error, Snapshot};

impl Snapshot {
    /// The lines as one chunk, named after the innermost definition that holds the first of them. An end beyond
    /// the file means its last line.
    pub fn span(&self, path: &str, start: u32, end: u32) -> Result<Option<Chunk>, Error> {
        let Some(file) = self.file_at(path).filter(|_| start <= end) else { return Ok(None) };
        let Some(first) = self.chunk_at(file, start)? else { return Ok(None) };
        let mut span = Chunk { start_line: start, ..self.chunk(first)? };
        let mut lines = Vec::new();
        for chunk in first..self.chunks_of(file).end {
            let record = self.record(chunk)?;
            if chunk == first {
                let holders = record.definitions.iter().filter(|it| (it.line..=it.end_line).contains(&start));
                let holders = holders.filter(|it| crate::store::record::is_substantial(it));
                if let Some(holder) = holders.max_by_key(|it| it.line) {
                    span.name.clone_from(&holder.qualified_name);
                    span.kind.clone_from(&holder.kind);
                }
            }
            let wanted = (record.start_line..).zip(record.text.lines());
            lines.extend(
                wanted.filter(|(line, _)| (start..=end).contains(line)).map(|(_, text)| text.to_owned()),
            );
            span.end_line = record.end_line.min(end);
            if record.end_line >= end {
                break;
            }
        }
        Ok(Some(Chunk { content: lines.join("\n"), ..span }))
    }
}
