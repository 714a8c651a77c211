//! Looks a name up: where it is defined, who uses it, and whether it occurs at all.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::files::{folder, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::store::record::is_substantial;
use crate::store::schema::Field;
use crate::{Chunk, Error, Purpose, Snapshot};

/// A name with more definitions than this, such as `new`, is not worth reading them all for.
const MOST_READ: usize = 200;

/// A definition of a symbol, and how well it fits what was asked for.
pub(crate) struct Defined {
    pub chunk: ChunkId,
    /// Whether its class, module or folder is the one that the symbol names, if it names one.
    pub owner: OwnerMatch,
    pub same_case: bool,
    /// Whether it is a function or a type, rather than a variable or a field.
    pub substantial: bool,
    /// Whether the chunk is the definition, and does not just hold it among others.
    pub whole_chunk: bool,
    pub lines: u32,
}

/// How well a definition's owner matches the one that was asked for, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum OwnerMatch {
    Other,
    /// The same but for case and leading underscores.
    Alike,
    Same,
}

/// A chunk that uses a symbol. Users sort by these fields, the most relevant first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct User {
    purpose: Purpose,
    /// Its file neither imports the definition nor shares a folder with it.
    is_far: bool,
    /// How many chunks of its file come before it among the users.
    place_in_file: usize,
    chunk: ChunkId,
}

/// The last part of `Cart.total`, `Cart::total`, `Cart#total` or `cart->total()`, and the one before.
fn name_and_owner(symbol: &str) -> (&str, Option<&str>) {
    let symbol = symbol.trim().trim_end_matches("()");
    let mut parts = symbol
        .rsplit("->")
        .flat_map(|part| part.rsplit(['.', ':', '#', '\\']))
        .filter(|part| !part.is_empty());
    (
        parts.next().unwrap_or_default(),
        parts.next().filter(|owner| !matches!(*owner, "self" | "this" | "crate")),
    )
}

impl Snapshot {
    /// The chunks that define `total`, `Cart.total` or `Cart::total`: source before tests, and
    /// functions and types before variables and fields.
    pub fn definitions(&self, symbol: &str, limit: usize) -> Result<Vec<Chunk>, Error> {
        self.defined(symbol, MOST_READ.max(limit))?
            .iter()
            .take(limit)
            .map(|found| self.chunk(found.chunk))
            .collect()
    }

    /// The best first, after reading no more than `most_read` chunks. Definitions in another owner
    /// or another case are given only if there is no better one.
    pub(crate) fn defined(&self, symbol: &str, most_read: usize) -> Result<Vec<Defined>, Error> {
        let (name, owner) = name_and_owner(symbol);
        let lower = name.to_lowercase();
        let mut found = Vec::new();
        for chunk in self.chunks_declaring(name, owner)?.into_iter().take(most_read) {
            let record = self.record(chunk)?;
            let path = &self.files()[self.file_of(chunk)].path;
            let namesakes =
                record.definitions.iter().filter(|definition| definition.name.to_lowercase() == lower);
            let fits = namesakes.map(|definition| Defined {
                chunk,
                owner: owner
                    .map_or(OwnerMatch::Same, |owner| compare_owner(owner, &definition.qualified_name, path)),
                same_case: definition.name == name,
                substantial: is_substantial(definition),
                whole_chunk: definition.qualified_name == record.name,
                lines: definition.end_line.saturating_sub(definition.line),
            });
            found.extend(fits.max_by_key(|fit| (fit.owner, fit.same_case, fit.substantial, fit.lines)));
        }
        let best = found.iter().map(|fit| (fit.owner, fit.same_case)).max();
        found.retain(|fit| Some((fit.owner, fit.same_case)) == best);
        // The longest of equals is the body, and the others are prototypes and overloads.
        found.sort_by_cached_key(|fit| {
            let purpose = self.purpose(fit.chunk);
            (
                purpose != Purpose::Source,
                !fit.substantial,
                purpose,
                !fit.whole_chunk,
                Reverse(fit.lines),
                fit.chunk,
            )
        });
        Ok(found)
    }

    /// The chunks that declare a name in any case. They are ordered without reading them: first those in
    /// a file that mentions the owner, then those with the same case, and then by purpose.
    fn chunks_declaring(&self, name: &str, owner: Option<&str>) -> Result<Vec<ChunkId>, Error> {
        let with_same_case = self.chunks_with(Field::Defines, name)?;
        let mentioning_owner = match owner.and_then(first_term) {
            Some(term) => self.chunks_with(Field::Body, &term)?,
            None => Vec::new(),
        };
        let files_mentioning_owner: Vec<FileId> =
            mentioning_owner.iter().map(|&chunk| self.file_of(chunk)).collect();
        let mut chunks = self.chunks_with(Field::Declares, &name.to_lowercase())?;
        chunks.sort_by_cached_key(|&chunk| {
            let lacks_owner = files_mentioning_owner.binary_search(&self.file_of(chunk)).is_err();
            let has_other_case = with_same_case.binary_search(&chunk).is_err();
            (lacks_owner, has_other_case, self.purpose(chunk))
        });
        Ok(chunks)
    }

    /// The chunks that call, inherit from or otherwise use a symbol. Files that hold or import its
    /// definition come first, each file gives one chunk before any gives two, and where there are
    /// tests they take every third place, from the second on.
    pub fn references(&self, symbol: &str, limit: usize) -> Result<Vec<Chunk>, Error> {
        let definitions = self.defined(symbol, MOST_READ)?;
        let mut linked: Vec<FileId> = Vec::new();
        for defining_file in definitions.iter().take(3).map(|definition| self.file_of(definition.chunk)) {
            linked.push(defining_file);
            linked.extend(self.likely_importers(defining_file)?);
        }
        linked.sort_unstable();
        let defining_folder =
            definitions.first().map(|first| folder(&self.files()[self.file_of(first.chunk)].path));

        let mut users = self.chunks_with(Field::Uses, name_and_owner(symbol).0)?;
        users.retain(|&chunk| !definitions.iter().any(|own| own.chunk == chunk && own.whole_chunk));
        let mut taken = FxHashMap::<(FileId, Purpose), usize>::default();
        let mut ranked = Vec::with_capacity(users.len());
        for chunk in users {
            let file = self.file_of(chunk);
            let purpose = self.purpose(chunk);
            // A package's files see each other with no import in Go, Java, C# and Swift.
            let near = linked.binary_search(&file).is_ok()
                || Some(folder(&self.files()[file].path)) == defining_folder;
            let turn = taken.entry((file, purpose)).or_default();
            ranked.push(User { purpose, is_far: !near, place_in_file: *turn, chunk });
            *turn += 1;
        }
        ranked.sort_unstable();

        let (tests, callers): (Vec<_>, Vec<_>) =
            ranked.into_iter().partition(|user| user.purpose == Purpose::Test);
        let mut tests = tests.into_iter();
        let mut callers = callers.into_iter();
        let mixed = (0..limit).map_while(|place| match place % 3 {
            1 => tests.next().or_else(|| callers.next()),
            _ => callers.next().or_else(|| tests.next()),
        });
        mixed.map(|user| self.chunk(user.chunk)).collect()
    }

    /// Whether an identifier occurs, spelt just so, in any text or path. Of `Cart.total`, each part must.
    pub fn mentions(&self, identifier: &str) -> Result<bool, Error> {
        let parts: Vec<&str> =
            identifier.split(|c| !in_identifier(c)).filter(|part| !part.is_empty()).collect();
        for part in &parts {
            if !self.spells(part)? {
                return Ok(false);
            }
        }
        Ok(!parts.is_empty())
    }

    fn spells(&self, name: &str) -> Result<bool, Error> {
        let Some(term) = first_term(name) else { return Ok(false) };
        for chunk in self.chunks_with(Field::Body, &term)? {
            if has_word(&self.record(chunk)?.text, name) {
                return Ok(true);
            }
        }
        Ok(self.paths().any(|path| has_word(path, name)))
    }
}

/// The term of a whole identifier.
fn first_term(name: &str) -> Option<String> {
    let mut first = None;
    inquest_words::words(name, |word| first = first.or(Some(word)));
    first.map(inquest_words::term)
}

fn compare_owner(owner: &str, qualified_name: &str, path: &str) -> OwnerMatch {
    let around = qualified_name.rsplit('.').skip(1);
    let modules = [stem_and_extension(path).0].into_iter().chain(folder(path).split('/'));
    let compare = |part: &str| match part.trim_start_matches('_') {
        _ if part == owner => OwnerMatch::Same,
        part if part.eq_ignore_ascii_case(owner) => OwnerMatch::Alike,
        _ => OwnerMatch::Other,
    };
    around.chain(modules).map(compare).max().unwrap_or(OwnerMatch::Other)
}

fn in_identifier(c: char) -> bool {
    c == '_' || c.is_alphanumeric()
}

fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| in_identifier(c) && !inquest_words::is_ideograph(c);
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}
