//! A chunker for tidy Python, so that these tests need neither grammars nor a sandbox.

use inquest_contract::chunking::{
    Chunk, ChunkerError, Definition, Dependency, Outline, Reference, SourceFile,
};
use inquest_index::Chunker;

pub struct ToyChunker;

impl Chunker for ToyChunker {
    fn describe(&mut self, file: &SourceFile) -> Result<(Outline, inquest_map::Facts), ChunkerError> {
        let mut outline = Outline::default();
        let mut class = "";
        for (line, text) in (1..).zip(file.text.lines()) {
            if file.language == "python" {
                class = read_line(&mut outline, line, text, class);
            }
            if outline.chunks.is_empty() {
                let kind = if file.language == "python" { "module" } else { "window" };
                outline.chunks.push(chunk("", kind, line));
            }
            outline.chunks.last_mut().unwrap().end_line = line;
        }
        Ok((outline, Default::default()))
    }
}

fn chunk(name: &str, kind: &str, line: u32) -> Chunk {
    Chunk { name: name.into(), kind: kind.into(), doc: String::new(), start_line: line, end_line: line }
}

/// Returns the class that the next line is in.
fn read_line<'a>(outline: &mut Outline, line: u32, text: &'a str, class: &'a str) -> &'a str {
    let words: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric() && !"_.".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut define = |name: &str, qualified: &str, kind: &str| {
        let (name, qualified_name) = (name.into(), qualified.into());
        outline.definitions.push(Definition {
            name,
            qualified_name,
            kind: kind.into(),
            line,
            end_line: line,
        });
    };
    match words[..] {
        ["class", name, ..] => {
            define(name, name, "class");
            outline.chunks.push(chunk(name, "class", line));
            return name;
        }
        ["def", name, ..] => {
            let qualified = if text.starts_with(' ') { format!("{class}.{name}") } else { name.to_owned() };
            define(name, &qualified, "function");
            outline.chunks.push(chunk(&qualified, "function", line));
            return class;
        }
        ["from", module, "import", ref names @ ..] => {
            let names = names.iter().map(|name| name.to_string()).collect();
            outline.imports.push(Dependency { module: module.into(), names, line });
        }
        [name, ..] if text.starts_with(&format!("{name} = ")) => define(name, name, "variable"),
        _ => {}
    }
    if let (Some(doc), Some(chunk)) = (text.trim().strip_prefix("\"\"\""), outline.chunks.last_mut()) {
        chunk.doc = doc.trim_end_matches('"').to_owned();
    }
    for word in words.iter().filter(|word| text.len() < 200 && text.contains(&format!("{word}("))) {
        let name = word.rsplit('.').next().unwrap().into();
        outline.references.push(Reference { name, kind: "call".into(), line });
    }
    class
}
