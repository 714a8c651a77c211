//! Says which definitions a change to a file touched, and how.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use anyhow::Result;
use inquest_history::ChangedFile;
use inquest_index::{Chunker, Purpose, Secrets};
use inquest_map::{Definition, Facts, Map, MemorySource};
use inquest_pipeline::chunking::SourceFile;
use serde::Serialize;

use super::signature::Signature;
use crate::repositories::ChunkerSource;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = SymbolChange)]
pub enum How {
    Removed,
    Signature,
    Modified,
    Added,
}

pub(crate) struct ChangedSymbol {
    /// As it is after the change, or was before it if it is removed.
    pub definition: Definition,
    pub how: How,
    /// Whether a call that is left as it was may no longer fit.
    pub breaks_calls: bool,
}

/// One version of a file, as the index would have it.
pub(crate) struct Version {
    pub source: SourceFile,
    pub purpose: Purpose,
    pub facts: Facts,
    pub definitions: Vec<Definition>,
}

/// A changed file. A side is `None` if it lacks the file, or if the index would leave the file out.
pub(crate) struct Versions {
    pub old: Option<Version>,
    pub new: Option<Version>,
    /// The numbers of each run of old lines, and of the new lines that took its place.
    pub edits: Vec<(Range<u32>, Range<u32>)>,
}

pub(crate) struct Parser {
    chunker: Box<dyn Chunker>,
    secrets: Secrets,
}

impl Parser {
    /// Use it inside [`inquest_index::with_chunker_stack`].
    pub fn new(chunkers: &ChunkerSource) -> Result<Self> {
        Ok(Self { chunker: chunkers.read()?.start()?, secrets: chunkers.settings.secrets })
    }

    pub fn versions(&mut self, file: &ChangedFile) -> Versions {
        let old = self.version(&file.old_path, file.old.as_deref());
        let new = self.version(&file.path, file.new.as_deref());
        Versions { edits: ChangedFile::edits(text_of(&old), text_of(&new)), old, new }
    }

    pub fn version(&mut self, path: &str, bytes: Option<&[u8]>) -> Option<Version> {
        let (source, purpose, facts) =
            inquest_index::describe(self.chunker.as_mut(), path, bytes?, self.secrets)?;
        let alone = MemorySource::new(vec![(source.clone(), facts.clone())]);
        let mut definitions = Map::new(&alone).outline(path).ok().flatten().unwrap_or_default();
        definitions
            .retain(|it| !matches!(purpose, Purpose::Docs | Purpose::Generated) && it.kind != "namespace");
        Some(Version { source, purpose, facts, definitions })
    }
}

fn text_of(version: &Option<Version>) -> &str {
    version.as_ref().map_or("", |version| &version.source.text)
}

fn lines_in(text: &str, runs: impl Iterator<Item = Range<u32>>) -> Vec<&str> {
    let lines: Vec<&str> = text.lines().collect();
    runs.flatten().filter_map(|number| lines.get(number as usize - 1).copied()).collect()
}

impl Version {
    fn by_name(version: &Option<Version>) -> BTreeMap<&str, Vec<&Definition>> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for definition in version.iter().flat_map(|version| &version.definitions) {
            by_name.entry(definition.symbol.as_str()).or_default().push(definition);
        }
        by_name
    }

    /// The innermost definition around each of these lines. A decorator belongs to the definition below it, and a
    /// comment or a blank line to none.
    fn holders(&self, runs: impl Iterator<Item = Range<u32>>) -> Vec<&Definition> {
        let lines: Vec<&str> = self.source.text.lines().map(str::trim_start).collect();
        let mut owners: Vec<Option<&Definition>> = vec![None; lines.len() + 1];
        let mut outermost_first: Vec<&Definition> = self.definitions.iter().collect();
        outermost_first.sort_by_key(|it| std::cmp::Reverse(it.end_line.saturating_sub(it.line)));
        for definition in outermost_first {
            let above = lines.iter().take((definition.line as usize).saturating_sub(1)).rev();
            let decorators = above.take_while(|line| line.starts_with('@') || line.starts_with("#[")).count();
            let start = definition.line as usize - decorators;
            owners
                .iter_mut()
                .take(definition.end_line as usize + 1)
                .skip(start)
                .for_each(|owner| *owner = Some(definition));
        }
        let is_code = |number: &u32| {
            let is_comment = |line: &str| {
                ["//", "# ", "/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark)) || line == "*"
            };
            lines.get(*number as usize - 1).is_some_and(|line| !line.is_empty() && !is_comment(line))
        };
        runs.flatten().filter(is_code).filter_map(|number| owners[number as usize]).collect()
    }
}

impl Versions {
    /// The lines that were taken out, and then those that were put in.
    pub fn edited_lines(&self) -> impl Iterator<Item = &str> {
        let taken_out = lines_in(text_of(&self.old), self.edits.iter().map(|(removed, _)| removed.clone()));
        taken_out.into_iter().chain(self.added_lines())
    }

    pub fn added_lines(&self) -> Vec<&str> {
        lines_in(text_of(&self.new), self.edits.iter().map(|(_, added)| added.clone()))
    }

    /// The text of each edit's old lines and of its new ones, with the number of the first old line.
    pub fn replacements(&self) -> Vec<(u32, String, String)> {
        let (old, new): (Vec<_>, Vec<_>) =
            (text_of(&self.old).lines().collect(), text_of(&self.new).lines().collect());
        let text = |lines: &[&str], run: &Range<u32>| {
            lines.get(run.start as usize - 1..run.end as usize - 1).unwrap_or_default().join("\n")
        };
        let replacing = self.edits.iter().filter(|(removed, _)| !removed.is_empty());
        replacing.map(|(removed, added)| (removed.start, text(&old, removed), text(&new, added))).collect()
    }

    /// The new number of an old line that no edit touched.
    pub fn kept_line(&self, line: u32) -> u32 {
        ChangedFile::kept_line(text_of(&self.old), text_of(&self.new), line)
    }

    /// What a list of commits calls the changed definitions. Tests are left out.
    pub fn changed_names(&self) -> Vec<String> {
        let name = |ChangedSymbol { definition, how, .. }| match how {
            How::Added => format!("{} (new)", definition.symbol),
            How::Removed => format!("{} (removed)", definition.symbol),
            How::Signature | How::Modified => definition.symbol,
        };
        self.changed_symbols()
            .into_iter()
            .filter(|symbol| symbol.definition.kind != "test")
            .map(name)
            .collect()
    }

    /// In the order of their lines. The fields of a type that is itself added or removed are left out.
    pub fn changed_symbols(&self) -> Vec<ChangedSymbol> {
        let (old, new) = (Version::by_name(&self.old), Version::by_name(&self.new));
        let of_old =
            self.old.iter().flat_map(|version| version.holders(self.edits.iter().map(|edit| edit.0.clone())));
        let of_new: Vec<_> =
            self.new.iter().flat_map(|it| it.holders(self.edits.iter().map(|edit| edit.1.clone()))).collect();
        let touched: HashSet<&str> =
            of_old.chain(of_new.iter().copied()).map(|it| it.symbol.as_str()).collect();
        let (old_lines, new_lines): (Vec<_>, Vec<_>) =
            (text_of(&self.old).lines().collect(), text_of(&self.new).lines().collect());

        let mut changed = Vec::new();
        for (how, own, other) in [(How::Removed, &old, &new), (How::Added, &new, &old)] {
            for (name, definitions) in own.iter().filter(|(name, _)| !other.contains_key(*name)) {
                let goes_with_owner = name
                    .rsplit_once('.')
                    .is_some_and(|(owner, _)| own.contains_key(owner) && !other.contains_key(owner));
                if !goes_with_owner || is_callable(definitions[0]) {
                    changed.push(ChangedSymbol {
                        definition: definitions[0].clone(),
                        how,
                        breaks_calls: how == How::Removed,
                    });
                }
            }
        }
        for (name, overloads) in new.iter().filter(|(name, _)| touched.contains(*name)) {
            let Some(earlier) = old.get(name) else { continue };
            let now = signatures(overloads, &new_lines);
            let gone: Vec<Signature> =
                signatures(earlier, &old_lines).into_iter().filter(|it| !now.contains(it)).collect();
            let edited = overloads.iter().find(|overload| of_new.contains(overload)).unwrap_or(&overloads[0]);
            changed.push(ChangedSymbol {
                definition: (*edited).clone(),
                how: if gone.is_empty() { How::Modified } else { How::Signature },
                breaks_calls: gone.iter().any(|earlier| !now.iter().any(|it| it.takes_calls_of(earlier))),
            });
        }
        changed.sort_by_key(|it| it.definition.line);
        changed
    }
}

pub(crate) fn is_callable(definition: &Definition) -> bool {
    matches!(definition.kind.as_str(), "function" | "method" | "constructor" | "macro")
}

fn signatures(overloads: &[&Definition], lines: &[&str]) -> Vec<Signature> {
    let callable = overloads.iter().filter(|it| is_callable(it));
    callable
        .map(|it| Signature::read(lines, it.line, it.symbol.rsplit('.').next().unwrap_or_default()))
        .collect()
}
