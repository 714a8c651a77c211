//! A chunker that makes each line a chunk, unless the file's first word tells it to misbehave.

use std::hint::black_box;

use inquest_sdk::chunker::{Chunk, Chunker, Outline, SourceFile};

struct Splitter;

inquest_sdk::export_chunker!(Splitter);

impl Chunker for Splitter {
    fn split(file: &SourceFile) -> Result<Outline, String> {
        let chunk = |line| Chunk {
            name: format!("line {line}"),
            kind: "section".to_owned(),
            doc: String::new(),
            start_line: line,
            end_line: line,
        };
        let mut chunks: Vec<Chunk> = (1..=file.text.lines().count() as u32).map(chunk).collect();
        match file.text.split_whitespace().next() {
            Some("overshoot") => chunks[0].end_line = u32::MAX,
            Some("allocate") => drop(black_box(Vec::<u8>::with_capacity(1 << 30))),
            Some("panic") => panic!("the splitter gave up"),
            _ => {}
        }
        Ok(chunks.into())
    }
}
