//! Small repositories, written inline. `--- path` starts a file. A line that a query must list ends in a
//! comment: `yes` if it is resolved, and `maybe` if it is possible.

use inquest_chunker::describe;
use inquest_chunker::packs::Pack;
use inquest_contract::chunking::SourceFile;
use inquest_map::{Edge, Edges, Facts, Map, MemorySource, Target, check, from_outline};

pub fn files(fixture: &str) -> Vec<(SourceFile, Facts)> {
    let read = |part: &str| {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        let language = match path.rsplit('.').next().unwrap() {
            "cs" => "csharp",
            "ex" => "elixir",
            "h" => "c",
            "hs" => "haskell",
            "m" => "objc",
            "proto" => "protobuf",
            "tf" => "terraform",
            "js" => "javascript",
            "kt" => "kotlin",
            "py" => "python",
            "rb" => "ruby",
            "rs" => "rust",
            "sh" => "bash",
            "ts" => "typescript",
            other => other,
        };
        let file = SourceFile { path: path.into(), language: language.into(), text: format!("{text}\n") };
        let (outline, facts) = describe(Pack::for_language(&file.language), &file).unwrap();
        let facts = if facts.symbols.is_empty() { from_outline(&outline) } else { facts };
        check(&facts).unwrap();
        (file, facts)
    };
    fixture.split("\n--- ").skip(1).map(read).collect()
}

#[track_caller]
pub fn target(map: &Map, name: &str) -> Target {
    let candidates = map.find(name).unwrap();
    assert!(candidates.is_clear, "{name} has {} candidates", candidates.all.len());
    candidates.all[0].clone()
}

#[track_caller]
pub fn assert_lists(query: fn(&Map, &Target) -> Result<Edges, String>, name: &str, fixture: &str) {
    let files = files(fixture);
    let lines =
        files.iter().flat_map(|(file, _)| (1..).zip(file.text.lines()).map(move |line| (&file.path, line)));
    let source = MemorySource::new(files.clone());
    let map = Map::new(&source);
    let edges = query(&map, &target(&map, name)).unwrap();
    let mut mistakes = Vec::new();
    for (path, (line, text)) in lines {
        let lists = |edges: &[Edge]| edges.iter().any(|edge| edge.file_path == *path && edge.line == line);
        let found = [("yes", &edges.resolved), ("maybe", &edges.possible)].into_iter().find(|it| lists(it.1));
        let found = found.map(|(word, _)| word);
        if found != ["yes", "maybe"].into_iter().find(|word| text.ends_with(word)) {
            mistakes.push(format!("{path}:{line} is {}: {}", found.unwrap_or("not listed"), text.trim()));
        }
    }
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
}

#[track_caller]
pub fn assert_callers(name: &str, fixture: &str) {
    assert_lists(|map, target| map.callers(target), name, fixture);
}
