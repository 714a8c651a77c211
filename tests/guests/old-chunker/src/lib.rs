//! A chunker that knows only version 1.0.0 of the WIT, and so not today's SDK. Each line is a chunk.
#![allow(unsafe_code, reason = "generated bindings")]

use exports::inquest::plugin::chunking::{Chunk, Guest, Outline, SourceFile};

wit_bindgen::generate!({ path: "../../formats/wit-1.0.0", world: "chunker" });

struct Chunker;

export!(Chunker);

impl Guest for Chunker {
    fn split(file: SourceFile) -> Result<Outline, String> {
        let chunks = (1..).zip(file.text.lines()).map(|(line, _)| {
            let (name, kind) = (format!("line {line}"), "section".to_owned());
            Chunk { name, kind, doc: String::new(), start_line: line, end_line: line }
        });
        Ok(Outline {
            chunks: chunks.collect(),
            definitions: Vec::new(),
            references: Vec::new(),
            imports: Vec::new(),
        })
    }
}
