//! Hands on what the model chose to keep.

use inquest_sdk::dossier::{COUNTED, Dossier, KEPT};
use inquest_sdk::{Host, LogLevel, Selection, Span};

use super::first::holds;
use super::look_up::{Item, LookUp};
use super::place::Place;
use crate::search::Search;

/// As many as the host reads in one call.
const MOST_SPANS: usize = 300;
const MOST_NAMES: usize = 100;
/// Of a file that is kept with no lines given.
const START_OF_FILE: u32 = 200;

/// A look-up that has been made, and how it is told of.
pub struct Made {
    pub description: String,
    pub found: LookUp,
}

#[derive(Default)]
pub struct Kept {
    /// Each with its note.
    spans: Vec<(Span, &'static str)>,
    /// The ids of commits, diffs and discussions, each with its notes.
    others: Vec<(String, Vec<String>)>,
    facts: Vec<String>,
    /// Whether a result was kept whole that does not hold all that there is.
    pub has_cut_list: bool,
    pub gaps: Vec<String>,
}

impl Kept {
    /// `names` are the model's: results such as `L2`, hashes and places.
    pub fn named(search: &Search<impl Host>, names: &[&str], made: &[Made]) -> Self {
        let mut kept = Self::default();
        let mut places = Vec::new();
        for name in names.iter().take(MOST_NAMES).map(|name| name.trim()).filter(|name| !name.is_empty()) {
            let result = name.strip_prefix('L').and_then(|number| made.get(number.parse::<usize>().ok()?));
            if let Some(result) = result {
                kept.add_result(result);
            } else if !kept.add_from_history(name.trim_start_matches("commit "), made) {
                places.push((name, kept.spans.len()));
            }
        }
        // In reverse, so that each goes where the model put it.
        for (name, position) in places.into_iter().rev() {
            match Place::find(search, name) {
                Ok(Place { span, is_whole_file, .. }) => {
                    let end_line = if is_whole_file { START_OF_FILE } else { span.end_line };
                    let note = note_on(&span, made);
                    kept.spans.insert(position, (Span { end_line, ..span }, note));
                }
                Err(reason) => search.host.log(LogLevel::Info, &format!("not kept: {reason}")),
            }
        }
        kept
    }

    /// For a model that never said what to keep. Its latest look-ups are likely to be the best.
    pub fn everything(made: &[Made]) -> Self {
        let mut kept = Self::default();
        made.iter().rev().for_each(|result| kept.add_result(result));
        kept
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.others.is_empty() && self.facts.is_empty()
    }

    fn add_result(&mut self, Made { description, found }: &Made) {
        let mut facts = Vec::new();
        for item in &found.items {
            match item {
                Item::Lines(it, note) => {
                    let (repository, path) = (it.repository.clone(), it.path.clone());
                    self.spans.push((
                        Span { repository, path, start_line: it.start_line, end_line: it.end_line },
                        note,
                    ));
                }
                Item::Text(evidence) => self.add_other(&evidence.id, ""),
                Item::Commit { commit, note, .. } => self.add_other(&commit.id, note),
                Item::Fact(fact) => facts.push(fact.as_str()),
                Item::Place(_) => {}
            }
        }
        self.facts.extend((!facts.is_empty()).then(|| format!("{description}\n{}", facts.join("\n"))));
        self.has_cut_list |= !found.is_complete();
    }

    /// Adds the commit with this hash and any diffs of it that were read, or a discussion by its URL.
    fn add_from_history(&mut self, name: &str, made: &[Made]) -> bool {
        let is_hash_of = |hash: &str| name.len() >= 6 && hash.starts_with(name);
        let mut is_found = false;
        for Made { found, .. } in made {
            for item in &found.items {
                match item {
                    Item::Commit { commit, note, .. } if is_hash_of(&commit.hash) => {
                        self.add_other(&commit.id, note)
                    }
                    Item::Text(it) if is_hash_of(&it.name) || (it.path == name && name.contains("://")) => {
                        self.add_other(&it.id, "");
                    }
                    _ => continue,
                }
                is_found = true;
                // What limits the history, such as a shallow clone, limits an answer that rests on it.
                self.gaps.extend(found.gaps.iter().filter(|gap| gap.ends_with('.')).cloned());
            }
        }
        is_found
    }

    fn add_other(&mut self, id: &str, note: &str) {
        let place = self.others.iter().position(|(other, _)| other == id).unwrap_or_else(|| {
            self.others.push((id.to_owned(), Vec::new()));
            self.others.len() - 1
        });
        let notes = &mut self.others[place].1;
        for part in note.split("; ").filter(|part| !part.is_empty()) {
            if !notes.iter().any(|other| other == part) {
                notes.push(part.to_owned());
            }
        }
    }

    /// The selections of all that was not kept in an earlier round. Facts are tied to `anchor`, or to the first.
    pub fn into_selections(
        self,
        search: &Search<impl Host>,
        anchor: Option<&str>,
    ) -> Result<Vec<Selection>, String> {
        let earlier = Dossier::of(search.case).unwrap_or_default();
        let selection = |id: &str, reason: &str, subject: &str| Selection {
            id: id.to_owned(),
            reason: reason.to_owned(),
            subject: subject.to_owned(),
        };
        let (spans, notes): (Vec<_>, Vec<_>) = joined(self.spans).into_iter().take(MOST_SPANS).unzip();
        let mut selections = Vec::new();
        for (lines, note) in search.host.lines(&spans)?.into_iter().zip(notes) {
            let is_new =
                |lines: &_| !earlier.evidence.iter().any(|(old, _)| old.kind != "diff" && holds(old, lines));
            selections.extend(lines.filter(is_new).map(|lines| selection(&lines.id, KEPT, note)));
        }
        let was_kept =
            |id: &str| search.case.findings.selections.iter().any(|it| it.id == id && it.reason == KEPT);
        let others = self.others.iter().filter(|(id, _)| !was_kept(id));
        selections.extend(others.map(|(id, notes)| selection(id, KEPT, &notes.join("; "))));
        if let Some(anchor) = anchor.map(str::to_owned).or(selections.first().map(|first| first.id.clone())) {
            selections.extend(self.facts.iter().map(|fact| selection(&anchor, COUNTED, fact)));
        }
        Ok(selections)
    }
}

/// `possible`, if these lines were shown as such.
fn note_on(span: &Span, made: &[Made]) -> &'static str {
    let same_lines = |item: &Item| match item {
        Item::Lines(it, note)
            if it.path == span.path && (it.start_line, it.end_line) == (span.start_line, span.end_line) =>
        {
            Some(*note).filter(|note| !note.is_empty())
        }
        _ => None,
    };
    made.iter().flat_map(|it| &it.found.items).find_map(same_lines).unwrap_or_default()
}

/// Makes one span of those that overlap, in the place of the first.
fn joined(spans: Vec<(Span, &'static str)>) -> Vec<(Span, &'static str)> {
    let mut joined: Vec<(Span, &str)> = Vec::new();
    for (span, note) in spans {
        let overlaps = |(other, _): &&mut (Span, &str)| {
            (&other.repository, &other.path) == (&span.repository, &span.path)
                && other.start_line <= span.end_line
                && span.start_line <= other.end_line
        };
        match joined.iter_mut().find(overlaps) {
            Some((other, other_note)) => {
                other.start_line = other.start_line.min(span.start_line);
                other.end_line = other.end_line.max(span.end_line);
                if note.is_empty() {
                    *other_note = "";
                }
            }
            None => joined.push((span, note)),
        }
    }
    joined
}
