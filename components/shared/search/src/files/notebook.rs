//! Turns a Jupyter notebook into a script of its cells, without their outputs.

use serde::Deserialize;

use super::language;
use super::skip::Skip;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

/// The script and its language. Prose becomes comments. In a notebook laid out as Jupyter saves
/// it, each line keeps its number in the file, so that citations and history point at it.
pub fn script(json: &str) -> Result<(String, &'static str), Skip> {
    let notebook: Notebook = serde_json::from_str(json).map_err(|error| Skip::Notebook(error.to_string()))?;
    let language = ["/language_info/name", "/kernelspec/language"]
        .iter()
        .find_map(|pointer| notebook.metadata.pointer(pointer)?.as_str())
        .map_or("python", |name| language::named(name).unwrap_or("text"));
    let marker =
        if matches!(language, "python" | "r" | "julia" | "ruby" | "bash" | "text") { "# " } else { "// " };
    let starts = Some(source_lines(json)).filter(|starts| starts.len() == notebook.cells.len());

    let mut lines = Vec::new();
    for (place, cell) in notebook.cells.into_iter().enumerate() {
        let source = match cell.source {
            Some(Source::Whole(text)) => text,
            Some(Source::Lines(parts)) => parts.concat(),
            None => continue,
        };
        let start = starts.as_ref().map_or(0, |starts| starts[place]);
        lines.resize(start.max(lines.len()), String::new());
        let prefix = if cell.cell_type == "code" { "" } else { marker };
        lines.extend(source.lines().map(|line| format!("{prefix}{}", line.replace('\r', " "))));
    }
    Ok((lines.join("\n") + "\n", language))
}

/// For each cell, how many lines of the file come before its source.
fn source_lines(json: &str) -> Vec<usize> {
    json.lines()
        .enumerate()
        .filter(|(_, line)| line.trim_start().starts_with("\"source\":"))
        .map(|(before, line)| before + usize::from(line.ends_with('[')))
        .collect()
}
