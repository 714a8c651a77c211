//! Finds the graph's symbols in Inquest's own index. It goes by name, since the graph's lines may be stale.

use anyhow::Result;
use inquest_corpus::Readable;
use inquest_graph::{Node, dotted, module_of};
use inquest_index::{Chunk, Purpose, Snapshot};
use inquest_pipeline::capability::{Towards, Walk};
use inquest_pipeline::types::Relation;

use crate::repositories::OpenRepository;

/// Ends the name of a file, to which the graph gives the calls whose function it does not know.
const FILE: &str = ".__file__";
const MOST_NAMESAKES: usize = 50;
/// How many files that use the symbol's name are checked for being newer than the graph.
const MOST_USERS: usize = 60;

#[derive(Default)]
pub(super) struct Located {
    pub found: Vec<Relation>,
    /// The names of what the index does not have.
    pub lost: Vec<String>,
    /// The files on which the result depends.
    pub files: Vec<String>,
}

pub(super) fn locate(opened: &OpenRepository, walk: &Walk, nodes: &[Node]) -> Result<Located> {
    let snapshot = &opened.snapshot;
    let mut located = Located::default();
    for node in nodes {
        let targets = possible_targets(node, nodes, walk);
        let called = |chunk: &Chunk| targets.iter().copied().find(|target| calls(chunk, target));

        let chunks = match snapshot.paths().find(|path| is_whole_file(&node.name, path)) {
            Some(path) => calling_chunks_of_file(snapshot, path, node, &targets)?,
            None => {
                let pieces = definition(snapshot, &node.name)?;
                let calling = pieces.iter().position(|piece| called(piece).is_some());
                let shown = calling.filter(|_| walk.towards == Towards::Callers).unwrap_or(0);
                Vec::from_iter(pieces.into_iter().nth(shown))
            }
        };
        if chunks.is_empty() {
            located.lost.push(node.name.clone());
        }
        for chunk in chunks {
            let only = targets.first().copied().filter(|_| targets.len() == 1);
            let via = if walk.towards == Towards::Callers { called(&chunk).or(only) } else { only };
            let via = via.unwrap_or_default().to_owned();
            let evidence = opened.evidence(chunk, 0.0);
            located.found.push(Relation { evidence, name: node.name.clone(), hops: node.hops, via });
        }
    }
    let mut paths = vec![walk.definition.path.clone()];
    if walk.towards == Towards::Callers {
        let users = snapshot.references(called_as(&walk.symbol), MOST_USERS)?.into_iter();
        let is_code = |user: &Chunk| matches!(user.purpose, Purpose::Source | Purpose::Test);
        paths.extend(users.filter(is_code).map(|user| user.path));
    }
    for path in paths.into_iter().chain(located.found.iter().map(|found| found.evidence.path.clone())) {
        if !located.files.contains(&path) {
            located.files.push(path);
        }
    }
    Ok(located)
}

/// The names that `node` may have called, to be as far from the walk's start as it is.
fn possible_targets<'a>(node: &Node, nodes: &'a [Node], walk: &'a Walk) -> Vec<&'a str> {
    let nearer = nodes.iter().filter(|other| other.hops + 1 == node.hops).map(|other| other.name.as_str());
    let start = (node.hops == 1).then_some(walk.symbol.as_str());
    let mut targets: Vec<&str> = nearer.chain(start).map(called_as).collect();
    // Its own signature looks like a call of anything of the same name.
    targets.sort_by_key(|target| *target == called_as(&node.name));
    targets
}

/// For a node that stands for a whole file: the chunks of that file which call one of `targets`.
fn calling_chunks_of_file(
    snapshot: &Snapshot,
    path: &str,
    node: &Node,
    targets: &[&str],
) -> Result<Vec<Chunk>> {
    let mut calling = chunks_from(snapshot, path, 1, |_| true)?;
    calling.retain(|chunk| targets.iter().any(|target| calls(chunk, target)));
    // A module's calls are outside its functions, as far as the graph and the chunker agree on those.
    if !node.name.ends_with(FILE) && !calling.iter().all(is_function) {
        calling.retain(|chunk| !is_function(chunk));
    }
    Ok(calling)
}

/// The name that a call of this symbol shows. A constructor is called by its class's.
fn called_as(qualified_name: &str) -> &str {
    let mut parts = qualified_name.rsplit('.');
    let name = parts.next().unwrap_or_default();
    parts.next().filter(|_| matches!(name, "__init__" | "constructor")).unwrap_or(name)
}

fn calls(chunk: &Chunk, name: &str) -> bool {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    chunk.content.match_indices(&format!("{name}(")).any(|(at, _)| !chunk.content[..at].ends_with(in_name))
}

fn is_whole_file(name: &str, path: &str) -> bool {
    let is = |name: &str, path: &str| name.len() == path.len() && name == dotted(path);
    is(name, module_of(path)) || name.strip_suffix(FILE).is_some_and(|file| is(file, path))
}

fn is_function(chunk: &Chunk) -> bool {
    matches!(chunk.kind.as_str(), "function" | "method")
}

/// The chunks of a definition, which are several if it is long.
fn definition(snapshot: &Snapshot, qualified_name: &str) -> Result<Vec<Chunk>> {
    let under =
        |place: &str| qualified_name.strip_prefix(&dotted(place)).is_some_and(|rest| rest.starts_with('.'));
    // A symbol is named after its file or, as in Go or in an `__init__.py`, after its folder.
    let fit = |chunk: &Chunk| match chunk.path.rsplit_once('/') {
        _ if under(module_of(&chunk.path)) => Some(2),
        Some((folder, _)) => qualified_name.strip_prefix(&dotted(folder)).and_then(|rest| {
            (rest.starts_with('.') && rest.matches('.').count() <= chunk.name.matches('.').count() + 1)
                .then_some(1)
        }),
        None => (qualified_name.matches('.').count() <= chunk.name.matches('.').count()).then_some(0),
    };
    let mut candidates = snapshot.definitions(qualified_name, MOST_NAMESAKES)?;
    candidates.reverse();
    let fitting = candidates.into_iter().filter_map(|chunk| Some((fit(&chunk)?, chunk)));
    let Some((_, first)) = fitting.max_by_key(|(fit, _)| *fit) else { return Ok(Vec::new()) };
    chunks_from(snapshot, &first.path, first.start_line, |chunk| chunk.name == first.name)
}

fn chunks_from(
    snapshot: &Snapshot,
    path: &str,
    mut line: u32,
    goes_on: impl Fn(&Chunk) -> bool,
) -> Result<Vec<Chunk>> {
    let mut chunks = Vec::new();
    while let Some(chunk) =
        snapshot.read(path, line)?.filter(|chunk| chunk.end_line >= line && goes_on(chunk))
    {
        line = chunk.end_line + 1;
        chunks.push(chunk);
    }
    Ok(chunks)
}
