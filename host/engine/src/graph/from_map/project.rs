//! A repository's map, in the terms of the graph's program.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use inquest_corpus::Fault;
use inquest_index::Snapshot;
use inquest_map::{Definition, Edges, FileId, Map, Source, Target};
use serde_json::{Value, json};

use crate::repositories::OpenRepository;

pub(super) struct Project<'a> {
    pub opened: &'a OpenRepository,
    pub snapshot: &'a Snapshot,
    pub map: Map<'a>,
}

/// The map's errors are text.
pub(super) fn read<T>(result: Result<T, String>) -> Result<T> {
    result.map_err(|error| anyhow!(error))
}

impl<'a> Project<'a> {
    pub fn new(opened: &'a OpenRepository) -> Self {
        Self { opened, snapshot: &opened.snapshot, map: Map::new(&*opened.snapshot) }
    }

    /// A map keeps each file that it reads. This keeps none, so that a whole repository can be listed.
    pub fn definitions_in(&self, file: FileId) -> Result<Vec<Definition>> {
        read(Map::new(self.snapshot).definitions_in(file))
    }

    pub fn files(&self, keep: impl Fn(&str) -> bool) -> Vec<FileId> {
        (0..self.snapshot.file_count()).filter(|&file| keep(self.snapshot.path(file))).collect()
    }

    /// How many nodes there are of each label, and how many uses of names of each role.
    pub fn counts(&self, files: &[FileId]) -> Result<[BTreeMap<String, usize>; 2]> {
        let mut nodes = BTreeMap::from([("File".to_owned(), files.len())]);
        let mut edges = BTreeMap::new();
        for &file in files {
            for definition in self.definitions_in(file)? {
                *nodes.entry(label(&definition).to_owned()).or_default() += 1;
                *edges.entry("DEFINES".to_owned()).or_default() += 1;
            }
            let facts = read(self.snapshot.facts(file))?;
            for term in &facts.terms {
                let kind = match facts.words.get(term.role as usize).map_or("", String::as_str) {
                    "" => continue,
                    "call" => "CALLS",
                    "import" => "IMPORTS",
                    "inherit" => "INHERITS",
                    _ => "USAGE",
                };
                *edges.entry(kind.to_owned()).or_default() += 1;
            }
        }
        Ok([nodes, edges])
    }

    /// The project, the folders, the file without its extension and then the symbol, with dots between them.
    pub fn qualified_name(&self, Definition { symbol, file_path, .. }: &Definition) -> String {
        let module = file_path.rsplit_once('.').map_or(file_path.as_str(), |(module, _)| module);
        format!("{}.{}.{symbol}", self.opened.name(), module.replace('/', "."))
    }

    pub fn target_at(&self, definition: &Definition) -> Result<Option<Target>> {
        let place = format!("{}:{}", definition.file_path, definition.line);
        Ok(read(self.map.find(&place))?.all.into_iter().next())
    }

    /// The one definition that a name means.
    pub fn target(&self, name: &str) -> Result<Target> {
        let prefix = format!("{}.", self.opened.name());
        let mut found = read(self.map.find(name.strip_prefix(&prefix).unwrap_or(name)))?;
        let is_exact = |target: &Target| self.qualified_name(&target.definition()) == name;
        if let Some(place) = found.all.iter().position(is_exact).or(found.is_clear.then_some(0)) {
            return Ok(found.all.swap_remove(place));
        }
        if found.all.is_empty() {
            return Err(Fault::not_found(format!(
                "nothing is called `{name}`; look for it with search_graph"
            ))
            .into());
        }
        let candidate = |target: &Target| inquest_graph::Candidate {
            qualified_name: self.qualified_name(&target.definition()),
            path: target.definition().file_path,
        };
        Err(inquest_graph::Error::Ambiguous {
            name: name.to_owned(),
            candidates: found.all.iter().map(candidate).collect(),
        }
        .into())
    }

    /// The definitions that surely call a target, or that it surely calls, each once.
    pub fn neighbours(&self, target: &Target, is_inbound: bool) -> Result<Vec<Definition>> {
        let Edges { resolved, .. } =
            read(if is_inbound { self.map.callers(target) } else { self.map.callees(target) })?;
        let mut found: Vec<Definition> = resolved
            .into_iter()
            .filter_map(|edge| if is_inbound { edge.from } else { Some(edge.to) })
            .collect();
        found.sort_by(|a, b| (&a.file_path, a.line).cmp(&(&b.file_path, b.line)));
        found.dedup();
        Ok(found)
    }

    /// How many callers and callees it has.
    pub fn degrees(&self, definition: &Definition) -> Result<[usize; 2]> {
        let Some(target) = self.target_at(definition)? else { return Ok([0, 0]) };
        Ok([self.neighbours(&target, true)?.len(), self.neighbours(&target, false)?.len()])
    }

    pub fn source(&self, definition: &Definition) -> Result<String> {
        let span = self.snapshot.span(&definition.file_path, definition.line, definition.end_line)?;
        Ok(span.map(|span| span.content + "\n").unwrap_or_default())
    }

    /// Puts rows under the qualified name of what holds each definition. A row gets its own name first.
    pub fn groups(&self, rows: Vec<(Definition, Vec<Value>)>) -> Vec<Value> {
        let mut groups: Vec<(String, String, Vec<Value>)> = Vec::new();
        for (definition, row) in rows {
            let qualified = self.qualified_name(&definition);
            let (prefix, name) = qualified.rsplit_once('.').unwrap_or_default();
            let row = Value::from_iter([json!(name)].into_iter().chain(row));
            match groups.iter_mut().rfind(|(known, ..)| known == prefix) {
                Some((_, _, rows)) => rows.push(row),
                None => groups.push((prefix.to_owned(), definition.file_path, vec![row])),
            }
        }
        groups
            .into_iter()
            .map(|(prefix, file, rows)| json!({ "qn_prefix": prefix, "file": file, "rows": rows }))
            .collect()
    }
}

pub(super) fn label(definition: &Definition) -> &'static str {
    match definition.kind.as_str() {
        "function" | "test" | "macro" => "Function",
        "method" | "constructor" => "Method",
        "class" | "struct" | "object" => "Class",
        "interface" | "trait" => "Interface",
        "enum" => "Enum",
        "type" => "Type",
        "module" | "namespace" => "Module",
        "field" | "variant" => "Field",
        "route" => "Route",
        _ => "Variable",
    }
}

pub(super) fn short_name(definition: &Definition) -> &str {
    definition.symbol.rsplit('.').next().unwrap_or_default()
}

pub(super) fn lines(definition: &Definition) -> String {
    format!("{}-{}", definition.line, definition.end_line)
}
