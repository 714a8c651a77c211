//! What is stored for each chunk: enough to show it, and to index it again without a chunker.

use inquest_contract::chunking::{Definition, Dependency, Outline};
use serde::{Deserialize, Serialize};

/// A chunker's output is untrusted, and a name or a doc has no reason to be longer than these.
const LONGEST_NAME: usize = 300;
const LONGEST_DOC: usize = 4000;

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub kind: String,
    pub doc: String,
    pub start_line: u32,
    pub end_line: u32,
    /// With its last line end, so that a file is its chunks joined. It has a stored field of its own,
    /// since tantivy copies text at once and bytes one by one.
    #[serde(skip)]
    pub text: String,
    pub definitions: Vec<Definition>,
    /// The names that it uses, with a space after each.
    pub references: String,
    /// Those of the whole file, on its first chunk.
    pub imports: Vec<Dependency>,
}

/// What a chunk is to someone who looks for a place to start reading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Lines outside any definition, such as the imports.
    Preamble,
    Definition,
    Test,
    Text,
}

impl Role {
    pub const ALL: [Role; 4] = [Role::Preamble, Role::Definition, Role::Test, Role::Text];
}

impl Record {
    pub fn content(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or(&self.text)
    }

    pub fn role(&self) -> Role {
        match self.kind.as_str() {
            "test" => Role::Test,
            _ if self.name == "tests" || self.name.starts_with("tests.") => Role::Test,
            "module" => Role::Preamble,
            "section" | "window" => Role::Text,
            _ => Role::Definition,
        }
    }

    /// Cuts a text as its outline says, or says which rule of the contract the outline breaks.
    pub fn cut(text: &str, outline: Outline) -> Result<Vec<Record>, String> {
        check_outline(text, &outline)?;
        let mut offsets = vec![0];
        offsets.extend(text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        }));

        let mut records = Vec::with_capacity(outline.chunks.len());
        let mut covered = 0;
        for chunk in outline.chunks {
            records.push(Record {
                name: shortened(chunk.name, LONGEST_NAME),
                kind: shortened(chunk.kind, LONGEST_NAME),
                doc: shortened(chunk.doc, LONGEST_DOC),
                start_line: chunk.start_line,
                end_line: chunk.end_line,
                text: text[offsets[covered as usize]..offsets[chunk.end_line as usize]].to_owned(),
                ..Record::default()
            });
            covered = chunk.end_line;
        }
        if let Some(first) = records.first_mut() {
            first.imports = outline.imports;
        }
        for definition in outline.definitions.into_iter().filter(|found| found.name.len() <= LONGEST_NAME) {
            if let Some(record) = holding(&mut records, definition.line) {
                record.definitions.push(definition);
            }
        }
        for reference in outline.references.into_iter().filter(|found| found.name.len() <= LONGEST_NAME) {
            if let Some(record) = holding(&mut records, reference.line) {
                record.references.extend([&reference.name, " "]);
            }
        }
        Ok(records)
    }
}

/// Says which rule of the contract an outline breaks: its chunks are in order and cover every line once.
pub fn check_outline(text: &str, outline: &Outline) -> Result<(), String> {
    let (lines, mut covered) = (text.split_inclusive('\n').count() as u32, 0);
    for chunk in &outline.chunks {
        let (start, end) = (chunk.start_line, chunk.end_line);
        if start != covered + 1 || !(start..=lines).contains(&end) {
            return Err(format!("a chunk of lines {start}-{end} follows line {covered} of {lines}"));
        }
        covered = end;
    }
    if covered == 0 || covered != lines {
        return Err(format!("its chunks cover {covered} of {lines} lines"));
    }
    Ok(())
}

fn holding(records: &mut [Record], line: u32) -> Option<&mut Record> {
    records.get_mut(records.partition_point(|record| record.end_line < line))
}

fn shortened(mut text: String, bytes: usize) -> String {
    text.truncate(text.floor_char_boundary(bytes));
    text
}

/// Whether a definition is more than a variable or a field.
pub fn is_substantial(definition: &Definition) -> bool {
    !matches!(definition.kind.as_str(), "variable" | "field" | "impl" | "section")
}
