//! Shows the ranking's fitting tool, `bench/ranking`, what only the index knows.

use std::collections::BTreeSet;
use std::error::Error;
use std::io::{BufRead, BufWriter, Write, stdin, stdout};
use std::path::Path;

use inquest_index::{Query, Snapshot, open_snapshot, tuning};
use serde_json::json;

const USAGE: &str = "give one of these:
  features        the features, as JSON
  chunks INDEX    every chunk, as JSON Lines
  terms           the terms of each line of the input
  pairs INDEX     for each pair of the input, a row of 32-bit floats for each candidate: the number of the pair,
                  that of the file, whether the file and the chunk are expected, and the features";

type Outcome = Result<(), Box<dyn Error>>;

#[derive(serde::Deserialize)]
struct Pair {
    question: String,
    files: Vec<String>,
    lines: Vec<(String, u32)>,
}

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut output = BufWriter::new(stdout().lock());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["features"] => serde_json::to_writer(&mut output, &tuning::features())?,
        ["chunks", index] => write_chunks(&open(index)?, &mut output)?,
        ["terms"] => write_terms(&mut output)?,
        ["pairs", index] => write_candidates(&open(index)?, &mut output)?,
        _ => return Err(USAGE.into()),
    }
    Ok(output.flush()?)
}

fn open(index: &str) -> Result<Snapshot, Box<dyn Error>> {
    Ok(open_snapshot(Path::new(index))?.ok_or(format!("{index} holds no index; run `inquest index`"))?)
}

fn write_chunks(snapshot: &Snapshot, output: &mut impl Write) -> Outcome {
    for chunk in tuning::chunks(snapshot) {
        let chunk = chunk?;
        let row = json!({
            "path": chunk.path, "purpose": chunk.purpose.as_str(), "name": chunk.name, "kind": chunk.kind,
            "doc": chunk.doc, "start_line": chunk.start_line, "end_line": chunk.end_line, "content": chunk.content,
        });
        writeln!(output, "{row}")?;
    }
    Ok(())
}

/// Stop words and whole identifiers of several parts are left out.
fn write_terms(output: &mut impl Write) -> Outcome {
    for line in stdin().lock().lines() {
        let mut terms = BTreeSet::new();
        inquest_words::words(&line?, |word| {
            if !word.compound && !inquest_words::is_stop_word(word.text) {
                terms.insert(inquest_words::term(word));
            }
        });
        writeln!(output, "{}", Vec::from_iter(terms).join(" "))?;
    }
    Ok(())
}

fn write_candidates(snapshot: &Snapshot, output: &mut impl Write) -> Outcome {
    for (number, line) in stdin().lock().lines().enumerate() {
        let pair: Pair = serde_json::from_str(&line?)?;
        let candidates =
            tuning::measure(snapshot, &Query { text: pair.question, limit: 10, ..Query::default() })?;
        for (file, of_file) in candidates.chunk_by(|a, b| a.path == b.path).enumerate() {
            for found in of_file {
                let is_file = pair.files.contains(&found.path);
                let is_chunk =
                    pair.lines.iter().any(|(path, line)| *path == found.path && found.lines.contains(line));
                let labels = [number as f32, file as f32, is_file.into(), is_chunk.into()];
                labels
                    .iter()
                    .chain(&found.values)
                    .try_for_each(|value| output.write_all(&value.to_le_bytes()))?;
            }
        }
    }
    Ok(())
}
