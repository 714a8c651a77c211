//! Says what one commit did to a line: kept it, moved it, reworded it or wrote it.

use std::collections::{HashMap, HashSet};

use crate::text::{self, Edit, Line};

/// Fewer letters than this turn up anywhere by chance.
const DISTINCTIVE_LETTERS: usize = 18;
/// The least [`similarity`] of two lines if one was made from the other.
const LEAST_SIMILARITY: f32 = 0.45;
/// Of a longer run of removed lines, only this many near the line are compared with it.
const MOST_COMPARED: usize = 300;

/// Is recorded in place of a word when a change brought in none, as when `<` becomes `<=`.
const OPERATOR: &str = "=";

/// Two versions of a file, lined up.
pub struct Alignment<'a> {
    pub old: Vec<Line<'a>>,
    pub new: Vec<Line<'a>>,
    edits: Vec<Edit>,
    removed_by_fingerprint: HashMap<u64, Vec<usize>>,
    /// Filled as lines are compared.
    removed_words: HashMap<usize, Vec<&'a str>>,
}

/// Where a new line came from. Numbers are indexes of old lines.
pub enum Origin<'a> {
    /// The same line, in its place or moved.
    Kept(usize),
    /// Made from these lines, with these words that the replaced lines lacked. A line that was only
    /// wrapped or joined has none.
    Reworded(Vec<usize>, Vec<&'a str>),
    /// New, perhaps in the place of a line that it does not resemble.
    Written(Option<usize>),
}

impl Origin<'_> {
    pub fn likeliest(self) -> Option<usize> {
        match self {
            Origin::Kept(old) => Some(old),
            Origin::Reworded(olds, _) => olds.first().copied(),
            Origin::Written(_) => None,
        }
    }
}

impl<'a> Alignment<'a> {
    pub fn new(old: &'a str, new: &'a str) -> Alignment<'a> {
        let old = text::lines(old);
        let new = text::lines(new);
        let edits = text::edits(&old, &new);
        let mut removed_by_fingerprint = HashMap::<_, Vec<_>>::new();
        for line in edits.iter().flat_map(|edit| edit.removed.clone()) {
            removed_by_fingerprint.entry(old[line].fingerprint).or_default().push(line);
        }
        Alignment { old, new, edits, removed_by_fingerprint, removed_words: HashMap::new() }
    }

    /// The index of the new line that starts at `offset`.
    pub fn line_at(&self, offset: usize) -> Option<usize> {
        text::line_at(&self.new, offset)
    }

    /// The old line that a new one is, or else the index of the edit that added it.
    pub fn kept(&self, line: usize) -> Result<usize, usize> {
        let Some(at) = self.edits.partition_point(|edit| edit.added.start <= line).checked_sub(1) else {
            return Ok(line);
        };
        let edit = &self.edits[at];
        line.checked_sub(edit.added.end).map(|past| edit.removed.end + past).ok_or(at)
    }

    /// The lines that were deleted just above a new line, with nothing in their place.
    pub fn deleted_above(&self, line: usize) -> &[Line<'a>] {
        let at = self.edits.partition_point(|edit| edit.added.start < line);
        self.edits
            .get(at)
            .filter(|edit| edit.added == (line..line))
            .map_or(&[], |edit| &self.old[edit.removed.clone()])
    }

    /// How many lines were removed or added.
    pub fn edited(&self) -> usize {
        self.edits.iter().map(|edit| edit.removed.len() + edit.added.len()).sum()
    }

    /// The old line that a new one is, unless the two could be equal by chance.
    pub fn kept_distinctly(&self, line: usize) -> Option<usize> {
        self.kept(line)
            .ok()
            .filter(|&old| self.letters_in_common(old, &self.new, line) >= DISTINCTIVE_LETTERS)
    }

    /// The removed line that `lines[line]` is a copy of. The lines may be another file's.
    pub fn removed_copy(&self, lines: &[Line], line: usize) -> Option<usize> {
        let copies = self.removed_by_fingerprint.get(&lines[line].fingerprint)?.iter().take(MOST_COMPARED);
        let (letters, old) = copies.map(|&old| (self.letters_in_common(old, lines, line), old)).max()?;
        (letters >= DISTINCTIVE_LETTERS).then_some(old)
    }

    /// Counts the letters of two equal lines, and of the equal lines around them.
    fn letters_in_common(&self, old: usize, lines: &[Line], line: usize) -> usize {
        let same = |(a, b): &(&Line, &Line)| a.fingerprint == b.fingerprint;
        let below = lines[line..].iter().zip(&self.old[old..]).take(6).take_while(same);
        let above = lines[..line].iter().rev().zip(self.old[..old].iter().rev()).take(5).take_while(same);
        below.chain(above).map(|(line, _)| line.letters()).sum()
    }

    pub fn origin(&mut self, line: usize) -> Origin<'a> {
        match self.kept(line).or_else(|edit| self.removed_copy(&self.new, line).ok_or(edit)) {
            Ok(old) => Origin::Kept(old),
            Err(edit) => self.origin_in_edit(line, edit),
        }
    }

    /// Finds which of the lines that an edit removed were reworded into one that it added.
    fn origin_in_edit(&mut self, line: usize, edit: usize) -> Origin<'a> {
        let Edit { removed, added } = &self.edits[edit];
        // The removed line that is as far into the edit as this one is.
        let opposite = removed.start + (line - added.start) * removed.len() / added.len();
        let first = opposite.saturating_sub(MOST_COMPARED / 2).max(removed.start);
        let near = first..removed.end.min(first + MOST_COMPARED);
        for old in near.clone() {
            self.removed_words.entry(old).or_insert_with(|| self.old[old].words());
        }
        let words = self.new[line].words();
        let mut alike: Vec<(f32, usize)> = Vec::new();
        for old in near.clone() {
            // The distance only breaks ties.
            let score = similarity(&words, &self.removed_words[&old]) - old.abs_diff(opposite) as f32 * 1e-4;
            if score >= LEAST_SIMILARITY {
                alike.push((score, old));
            }
        }
        if alike.is_empty() {
            return Origin::Written(near.contains(&opposite).then_some(opposite));
        }
        alike.sort_by(|a, b| b.0.total_cmp(&a.0));

        // Lines that were joined each bring words of their own.
        let best = alike[0].1;
        let mut unexplained: HashSet<&str> = words.iter().copied().collect();
        let mut sources = Vec::new();
        for (_, old) in alike.into_iter().filter(|(_, old)| old.abs_diff(best) <= 4) {
            let before = unexplained.len();
            unexplained.retain(|word| self.removed_words[&old].binary_search(word).is_err());
            if unexplained.len() < before {
                sources.push(old);
            }
        }
        let around = best.saturating_sub(4).max(near.start)..near.end.min(best + 5);
        let is_new = |word: &&str| {
            unexplained.contains(word)
                && around.clone().all(|old| self.removed_words[&old].binary_search(word).is_err())
        };
        let mut fresh: Vec<&str> = words.iter().copied().filter(is_new).collect();
        // The same words on one line with other operators, as when `<` becomes `<=`.
        if fresh.is_empty() && self.removed_words[&best] == words && removed.len() == added.len() {
            fresh.push(OPERATOR);
        }
        Origin::Reworded(sources, fresh)
    }
}

/// From 0 to 1. High also if one line is a part of the other, as after wrapping.
fn similarity(a: &[&str], b: &[&str]) -> f32 {
    let shared = a.iter().filter(|word| b.binary_search(word).is_ok()).count() as f32;
    let fewer = a.len().min(b.len()).max(1) as f32;
    let more = a.len().max(b.len()).max(1) as f32;
    0.6 * shared / fewer + 0.4 * shared / more
}
