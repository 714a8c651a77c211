//! Finds the definition that a question is about.

use inquest_sdk::map::{Definition, Listing};
use inquest_sdk::{Host, Query, Reading, short_name};

use crate::search::{Citation, Search, is_of_tests_or_examples, request};
use crate::text::shape;

const MOST_NAMES: usize = 8;
const MOST_RIVALS: usize = 3;

pub struct Subject {
    pub repository: String,
    pub definition: Definition,
    /// What else the question's name could as well mean.
    pub rivals: Vec<Definition>,
    /// Whether the question, or the last answer, named it. Otherwise it is only the best match.
    pub is_named: bool,
}

impl Subject {
    /// By a name in the question, or else by the last answer.
    pub fn named(search: &Search<impl Host>) -> Result<Option<Self>, String> {
        let subject = search.reading.subject();
        let paths = Vec::from_iter(paths_in(&search.case.question));
        let mut names = search.reading.symbols();
        names.retain(|name| !paths.iter().any(|path| path.ends_with(name)));
        // A plain word may be a name too, if it is all that the question is about.
        let words = Vec::from_iter(
            subject
                .split_whitespace()
                .filter(|word| !paths.iter().any(|path| word.contains(path)))
                .flat_map(shape::names),
        );
        let is_marked = |word: &&str| {
            word.contains(char::is_uppercase) || word.contains(|letter: char| letter.is_ascii_digit())
        };
        names.extend(words.iter().copied().filter(|word| words.len() == 1 || is_marked(word)));
        if words.is_empty() && search.earlier.entries.is_empty() {
            let before_path = paths.first().and_then(|path| search.case.question.split_once(path));
            names.extend(
                shape::names(before_path.map_or(&search.case.question, |(before, _)| before))
                    .rfind(|word| *word != "in"),
            );
        }

        let in_paths = paths.iter().flat_map(|path| names.iter().map(move |name| format!("{path}:{name}")));
        let mut targets =
            Vec::from_iter(in_paths.chain(names.iter().map(|name| (*name).to_owned())).take(MOST_NAMES));
        let earlier = search.earlier.entries.iter().filter(|entry| !entry.name.is_empty());
        targets.extend(
            earlier
                .skip(search.reading.chosen_entry().unwrap_or(0))
                .take(1)
                .map(|entry| format!("{}:{}", entry.path, entry.name)),
        );
        let requests = Vec::from_iter(targets.into_iter().map(|target| request("find", "", target)));
        let Some(listing) = search.ask_map(&requests)?.into_iter().flatten().next() else { return Ok(None) };
        Self::likeliest(search, listing)
    }

    /// The same, or else the function or type that matches best.
    pub fn find(search: &Search<impl Host>) -> Result<Option<Self>, String> {
        if let Some(named) = Self::named(search)? {
            return Ok(Some(named));
        }
        // A name that the map lacks is not replaced by something like it.
        if !Reading::new(&search.text).symbols().is_empty() && search.topic.len() <= 4 {
            return Ok(None);
        }
        let hits = search.host.find(&Query { text: search.text.clone(), limit: 5, ..Query::default() })?;
        let named = hits.iter().filter(|hit| hit.purpose == "source" && !hit.name.is_empty());
        let requests = Vec::from_iter(
            named.map(|hit| request("find", &hit.repository, format!("{}:{}", hit.path, hit.name))),
        );
        let listing = search.ask_map(&requests)?.into_iter().flatten().next();
        Ok(listing.and_then(|it| {
            Some(Self {
                definition: it.target?,
                repository: it.repository,
                rivals: Vec::new(),
                is_named: false,
            })
        }))
    }

    /// Of several definitions of a name, the one that the rest of the question fits.
    fn likeliest(search: &Search<impl Host>, listing: Listing) -> Result<Option<Self>, String> {
        let Listing { repository, target, others, is_ambiguous, .. } = listing;
        let mut all = Vec::from_iter(target.into_iter().chain(others.into_iter().filter(|_| is_ambiguous)));
        if all.len() > 1 {
            let query = Query { text: search.text.clone(), limit: 30, ..Query::default() };
            let hits = search.host.find(&query)?;
            let place = |it: &Definition| {
                hits.iter()
                    .position(|hit| hit.path == it.path && short_name(&hit.name) == short_name(&it.symbol))
            };
            all.sort_by_key(|it| (is_of_tests_or_examples(it), place(it).unwrap_or(usize::MAX)));
        }
        let mut all = all.into_iter();
        Ok(all.next().map(|definition| Self {
            repository,
            definition,
            rivals: all.collect(),
            is_named: true,
        }))
    }

    pub fn cite(&self, search: &mut Search<impl Host>) -> Result<(), String> {
        self.report(search);
        search.cite(vec![Citation::of(&self.repository, &self.definition, "subject")])
    }

    /// Says how it was found, and what else could have been meant.
    pub fn report(&self, search: &mut Search<impl Host>) {
        search.achieved("subject_resolved", self.is_named);
        search.achieved("subject_is_ambiguous", !self.rivals.is_empty());
        if !self.rivals.is_empty() {
            let rivals = Vec::from_iter(
                self.rivals.iter().take(MOST_RIVALS).map(|it| format!("`{}` in {}", it.symbol, it.path)),
            );
            let more = if self.rivals.len() > MOST_RIVALS {
                format!(" and {} more", self.rivals.len() - MOST_RIVALS)
            } else {
                String::new()
            };
            let Definition { symbol, path, .. } = &self.definition;
            search.note_gap(format!(
                "This is about `{symbol}` in {path}. The name could also mean {}{more}.",
                rivals.join(", ")
            ));
        }
    }
}

/// The words of a question that look like paths of files or folders.
pub fn paths_in(question: &str) -> impl Iterator<Item = &str> {
    let words = question.split_whitespace().map(|word| {
        word.trim_end_matches(['?', ',', '.', '!', ':', ';']).trim_matches(['`', '"', '\'', '(', ')'])
    });
    words.filter(|word| word.contains('/') && !word.contains("://") || Reading::new(word).names_a_file())
}
