//! Ranks the tests to run: by what they reach, what they are called, and what they changed with before.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Error, Result};
use inquest_history::Companion;
use inquest_index::{Purpose, Query, Snapshot};
use inquest_map::{Definition, Edges, Map, Source};

use super::change::Change;
use super::report::Test;
use super::test_weights::WEIGHTS;

const MOST_FILES: usize = 10;
const MOST_TESTS: usize = 60;
/// Only the likeliest files are opened, to see whether they hold tests.
const SHORTLIST: usize = 40;
/// After this many files, one that reaches no changed symbol is listed only if it has this chance of being affected.
const ALWAYS_LISTED: usize = 3;
const LEAST_CHANCE: f64 = 0.08;
const MOST_WORDS: usize = 60;
/// A test that only a name leads to counts as this far from the symbol.
const POSSIBLE_DISTANCE: u32 = 3;

/// What the history knows of the changed source files.
pub(super) struct Precedent<'a> {
    pub companions: &'a [Companion],
    pub commits_since_change: HashMap<&'a str, usize>,
}

/// The tests that reach one changed symbol.
pub(super) struct Reached {
    pub symbol: String,
    pub tests: Edges,
}

/// Each figure is from 0 to 1.
#[derive(Default)]
struct Candidate {
    /// Its tests that reach a changed symbol, each with how far from it they are and the symbol.
    reaching: Vec<(u32, Definition, String)>,
    /// Larger for reaching symbols that few other files reach, and by few calls.
    reaches: f64,
    same_name: f64,
    shared_path_terms: f64,
    same_folder: f64,
    changed_together: f64,
    has_changed_words: f64,
    changed_lately: f64,
    is_changed: bool,
    /// Those that it holds, once it has been opened.
    tests: Option<Vec<Definition>>,
}

impl Candidate {
    fn signals(&self) -> Vec<(&'static str, f64)> {
        let tests = self.tests.as_ref().map(Vec::len);
        vec![
            ("same_name", self.same_name),
            ("shared_path_terms", self.shared_path_terms),
            ("same_folder", self.same_folder),
            ("changed_together", self.changed_together.sqrt()),
            ("ever_changed_together", f64::from(self.changed_together > 0.0)),
            ("reaches", self.reaches.min(1.0).sqrt()),
            ("calls_directly", f64::from(self.reaching.iter().any(|(distance, ..)| *distance == 1))),
            ("has_changed_words", self.has_changed_words),
            ("changed_lately", self.changed_lately),
            ("has_no_test", f64::from(tests == Some(0) && self.reaching.is_empty())),
            ("number_of_tests", (tests.unwrap_or_default() as f64).ln_1p() / 4.0),
        ]
    }

    fn log_odds(&self) -> f64 {
        let weight =
            |name: &str| WEIGHTS.iter().find(|(known, _)| *known == name).map_or(0.0, |(_, weight)| *weight);
        self.signals().iter().map(|(name, value)| weight(name) * value).sum()
    }

    /// Why the file is listed, if none of its tests is known to reach the change.
    fn reason(&self) -> Option<&'static str> {
        let reasons = [
            (self.is_changed, "the change edits it"),
            (self.same_name > 0.0, "it is named after a changed file"),
            (self.changed_together > 0.0, "it has changed with these files before"),
            (self.has_changed_words > 0.0, "it has words of the changed lines"),
            (self.shared_path_terms > 0.0, "its path is like that of a changed file"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }
}

pub(super) fn tests_to_run(
    change: &Change,
    snapshot: &Snapshot,
    after: &dyn Source,
    map: &Map,
    reached: &[Reached],
    precedent: &Precedent,
) -> Result<Vec<Test>> {
    let test_files = (0..after.file_count()).filter(|&file| after.is_test(file)).map(|file| after.path(file));
    let mut candidates: BTreeMap<String, Candidate> =
        test_files.map(|path| (path.to_owned(), Candidate::default())).collect();
    add_reach(&mut candidates, reached);
    add_names(&mut candidates, change);
    add_words(&mut candidates, change, snapshot)?;
    for companion in precedent.companions {
        candidates
            .entry(companion.path.clone())
            .and_modify(|it| it.changed_together = companion.recent_share);
    }
    for (path, candidate) in &mut candidates {
        candidate.changed_lately = precedent
            .commits_since_change
            .get(path.as_str())
            .map_or(0.0, |age| 1.0 / (1.0 + *age as f64 / 20.0));
        candidate.is_changed =
            change.files.iter().any(|file| file.path == *path && file.purpose() == Some(Purpose::Test));
    }

    let mut ranked: Vec<(String, Candidate)> = candidates.into_iter().collect();
    ranked.retain(|(_, it)| !it.reaching.is_empty() || it.reason().is_some());
    sort(&mut ranked);
    ranked.truncate(SHORTLIST);
    for (path, candidate) in &mut ranked {
        let definitions = map.outline(path).map_err(Error::msg)?.unwrap_or_default();
        candidate.tests = Some(definitions.into_iter().filter(is_test).collect());
        // `bench/fit_history.py` fits the weights to these lines.
        tracing::trace!(path, signals = ?candidate.signals(), "scored a test file");
    }
    sort(&mut ranked);
    Ok(listed(ranked))
}

fn sort(ranked: &mut [(String, Candidate)]) {
    let holds_changed_tests =
        |it: &Candidate| it.is_changed && it.tests.as_ref().is_none_or(|tests| !tests.is_empty());
    ranked.sort_by_cached_key(|(_, it)| (!holds_changed_tests(it), -(it.log_odds() * 1e6) as i64));
}

fn is_test(definition: &Definition) -> bool {
    let is_callable = matches!(definition.kind.as_str(), "function" | "method");
    definition.kind == "test" || (is_callable && definition.symbol.to_lowercase().contains("test"))
}

fn add_reach(candidates: &mut BTreeMap<String, Candidate>, reached: &[Reached]) {
    for Reached { symbol, tests } in reached {
        let resolved = tests.resolved.iter().map(|edge| (edge.distance, edge));
        let mut nearest = HashMap::<&str, u32>::new();
        for (distance, edge) in resolved.chain(tests.possible.iter().map(|edge| (POSSIBLE_DISTANCE, edge))) {
            let Some(test) = &edge.from else { continue };
            candidates.entry(edge.file_path.clone()).or_default().reaching.push((
                distance,
                test.clone(),
                symbol.clone(),
            ));
            nearest
                .entry(&edge.file_path)
                .and_modify(|known| *known = distance.min(*known))
                .or_insert(distance);
        }
        let closeness = |distance: u32| 0.5f64.powi(distance as i32 - 1);
        let total: f64 = nearest.values().map(|distance| closeness(*distance)).sum();
        for (path, distance) in nearest {
            let share = closeness(distance) / total.max(1.0) / (reached.len() as f64).sqrt();
            candidates.entry(path.to_owned()).or_default().reaches += share;
        }
    }
}

/// The terms of a file's name and of its folder's, without those that only say that it is a test.
fn path_terms(path: &str) -> (HashSet<String>, HashSet<String>) {
    let terms = |text: &str| {
        let mut terms = HashSet::new();
        inquest_words::words(text, |word| terms.extend((!word.compound).then(|| inquest_words::term(word))));
        terms.retain(|term| {
            !matches!(term.as_str(), "test" | "spec" | "src" | "lib" | "index" | "mod" | "init" | "inl")
        });
        terms
    };
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let (own, folder) = (
        terms(name.rsplit_once('.').map_or(name, |(stem, _)| stem)),
        terms(parts.next().unwrap_or_default()),
    );
    // `index.ts` and `mod.rs` go by their folder's name.
    if own.is_empty() { (folder, own) } else { (own, folder) }
}

fn add_names(candidates: &mut BTreeMap<String, Candidate>, change: &Change) {
    let folder_of = |path: &str| path.rsplit_once('/').map_or(String::new(), |(folder, _)| folder.to_owned());
    let sources = change.files.iter().filter(|file| file.purpose() == Some(Purpose::Source));
    let sources: Vec<_> = sources.map(|file| (path_terms(&file.path), folder_of(&file.path))).collect();
    for (path, candidate) in candidates {
        let (name, folder) = path_terms(path);
        let own_folder = folder_of(path);
        for ((source_name, source_folder), whole_folder) in &sources {
            let (own, other): (HashSet<_>, HashSet<_>) =
                (name.union(&folder).collect(), source_name.union(source_folder).collect());
            let shared = own.intersection(&other).count() + name.intersection(source_name).count();
            let all = own.union(&other).count() + name.union(source_name).count();
            candidate.shared_path_terms = candidate.shared_path_terms.max(shared as f64 / all.max(1) as f64);
            candidate.same_name =
                candidate.same_name.max(f64::from(!name.is_empty() && name == *source_name));
            candidate.same_folder = candidate.same_folder.max(f64::from(own_folder == *whole_folder));
        }
    }
}

/// Searches the tests for the changed symbols' names and the words of the edited lines.
fn add_words(
    candidates: &mut BTreeMap<String, Candidate>,
    change: &Change,
    snapshot: &Snapshot,
) -> Result<()> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for file in change.files.iter().filter(|file| file.purpose() == Some(Purpose::Source)) {
        let names = file.symbols.iter().flat_map(|symbol| [symbol.definition.symbol.as_str(); 3]);
        let words = names
            .chain(file.versions.edited_lines())
            .flat_map(|text| text.split(|c: char| c != '_' && !c.is_alphanumeric()));
        words.filter(|word| word.len() > 3).for_each(|word| *counts.entry(word).or_default() += 1);
    }
    let mut words: Vec<(&str, usize)> = counts.into_iter().collect();
    words.sort_by_key(|(word, count)| std::cmp::Reverse(count.min(&4) * word.len().min(16)));
    if words.is_empty() {
        return Ok(());
    }
    let words: Vec<&str> = words.into_iter().take(MOST_WORDS).map(|(word, _)| word).collect();
    let query = Query {
        text: format!("tests for {}", words.join(" ")),
        limit: 100,
        per_file: Some(1),
        ..Query::default()
    };
    let mut place = 0.0;
    for hit in snapshot.search(&query)?.into_iter().filter(|hit| hit.chunk.purpose == Purpose::Test) {
        place += 1.0;
        candidates.entry(hit.chunk.path).or_default().has_changed_words = 2.0 / (1.0 + place);
    }
    Ok(())
}

/// The nearest test of each file, and then the others that reach the change.
fn listed(ranked: Vec<(String, Candidate)>) -> Vec<Test> {
    let total: f64 = ranked.iter().map(|(_, it)| it.log_odds().exp()).sum();
    let mut firsts = Vec::new();
    let mut others = Vec::new();
    for (path, mut candidate) in ranked {
        let is_likely = firsts.len() < ALWAYS_LISTED
            || candidate.is_changed
            || candidate.log_odds().exp() >= total * LEAST_CHANCE;
        let mut seen = HashSet::new();
        candidate.reaching.sort_by_key(|(distance, test, _)| (*distance, test.line));
        candidate.reaching.retain(|(_, test, _)| seen.insert((test.line, test.symbol.clone())));
        let mut tests = candidate.reaching.iter().map(|(distance, test, symbol)| Test {
            file_path: path.clone(),
            name: test.symbol.clone(),
            line: test.line,
            reason: format!("it {} `{symbol}`", if *distance == 1 { "uses" } else { "reaches" }),
        });
        let whole = candidate.reason().filter(|_| is_likely).map(|reason| Test {
            file_path: path.clone(),
            name: String::new(),
            line: 0,
            reason: reason.to_owned(),
        });
        firsts.extend(tests.next().or(whole));
        others.extend(tests);
        if firsts.len() == MOST_FILES {
            break;
        }
    }
    firsts.into_iter().chain(others).take(MOST_TESTS).collect()
}
