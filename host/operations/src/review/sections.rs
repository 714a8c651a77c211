//! A review in the words and the order in which every front end shows it.

use inquest_engine::review::{Caller, Review, Test, Undone};

/// Of each section. The JSON has the rest.
const MOST_ENTRIES: usize = 15;

pub struct Section {
    pub label: &'static str,
    /// Whether it is something to put right.
    pub is_warning: bool,
    pub entries: Vec<Entry>,
    /// How many more there are.
    pub left_out: usize,
}

pub struct Entry {
    pub place: Place,
    /// Names of code stand between backticks.
    pub text: String,
}

pub enum Place {
    Nowhere,
    /// The line is 0 for the file as a whole.
    File(String, u32),
    Commit(String),
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One sentence on the whole change.
pub fn headline(review: &Review) -> String {
    if review.files.is_empty() {
        return "Nothing has changed.".to_owned();
    }
    let mut parts = vec![format!(
        "{} changed in {}",
        count(review.changed.len(), "symbol"),
        count(review.files.len(), "file")
    )];
    let left_behind = review.callers.iter().filter(|it| it.left_behind && it.certainty == "resolved").count();
    parts.extend((left_behind > 0).then(|| format!("{} left behind", count(left_behind, "caller"))));
    parts.extend(
        (!review.undone.is_empty())
            .then(|| format!("lines of {} taken out", count(review.undone.len(), "earlier commit"))),
    );
    parts.join("; ") + "."
}

/// Those that have entries.
pub fn sections(review: &Review) -> Vec<Section> {
    let at = |path: &str, line: u32, text: String| Entry { place: Place::File(path.to_owned(), line), text };
    let plain = |text: String| Entry { place: Place::Nowhere, text };
    let changed = review.changed.iter().map(|it| {
        let line = if it.change == inquest_engine::How::Removed { 0 } else { it.line };
        at(&it.file_path, line, format!("`{}` {}", it.symbol, it.what_happened()))
    });
    let callers = |left_behind: bool| {
        review.callers.iter().filter(|it| it.left_behind == left_behind).map(caller).collect()
    };
    let companions = review.often_changed_with.iter();
    let companions = companions.map(|it| {
        at(
            &it.file_path,
            0,
            format!("changed in {} of the {} to {}", it.together, count(it.of, "commit"), it.with),
        )
    });
    let all: [(&str, bool, Vec<Entry>); 10] = [
        ("Left behind", true, callers(true)),
        ("Undoes", true, review.undone.iter().map(undone).collect()),
        ("Changed", false, changed.collect()),
        ("Callers", false, callers(false)),
        ("Run", false, tests(&review.tests)),
        (
            "Untested",
            true,
            review
                .untested
                .iter()
                .map(|symbol| plain(format!("No test is seen to reach `{symbol}`")))
                .collect(),
        ),
        ("Also check", true, companions.collect()),
        (
            "Reviewers",
            false,
            review.reviewers.iter().map(|it| plain(format!("{}: {}", it.name, it.reason))).collect(),
        ),
        ("Gaps", false, review.gaps.iter().cloned().map(plain).collect()),
        ("Note", true, review.warnings.iter().cloned().map(plain).collect()),
    ];
    let section = |(label, is_warning, mut entries): (_, _, Vec<Entry>)| {
        let left_out = entries.len().saturating_sub(MOST_ENTRIES);
        entries.truncate(MOST_ENTRIES);
        (!entries.is_empty()).then_some(Section { label, is_warning, entries, left_out })
    };
    all.into_iter().filter_map(section).collect()
}

fn caller(Caller { symbol, file_path, line, calls, updated, certainty, .. }: &Caller) -> Entry {
    let holder = if symbol.is_empty() { "The file".to_owned() } else { format!("`{symbol}`") };
    let verb = if *certainty == "resolved" { "uses" } else { "may use" };
    let text = format!("{holder} {verb} `{calls}`{}", if *updated { " (updated)" } else { "" });
    Entry { place: Place::File(file_path.clone(), *line), text }
}

fn undone(Undone { commit, timestamp, subject, reason, file_path, line, .. }: &Undone) -> Entry {
    let reason = if reason.is_empty() { String::new() } else { format!(": \"{reason}\"") };
    Entry {
        place: Place::Commit(commit.clone()),
        text: format!("{subject} ({timestamp:.10}), at {file_path}:{line}{reason}"),
    }
}

/// One entry for each file.
fn tests(tests: &[Test]) -> Vec<Entry> {
    let is_first = |(place, test): &(usize, &Test)| {
        tests[..*place].iter().all(|earlier| earlier.file_path != test.file_path)
    };
    let entry = |(_, Test { file_path, name, line, reason }): (usize, &Test)| {
        let others = tests.iter().filter(|other| other.file_path == *file_path).count() - 1;
        let text = match (name.as_str(), others) {
            ("", _) => reason.clone(),
            (_, 0) => format!("`{name}`: {reason}"),
            _ => format!("`{name}` and {others} more: {reason}"),
        };
        Entry { place: Place::File(file_path.clone(), *line), text }
    };
    tests.iter().enumerate().filter(is_first).map(entry).collect()
}

impl Place {
    /// `shop/cart.py:12`, a short hash, or nothing.
    pub fn name(&self) -> String {
        match self {
            Place::Nowhere => String::new(),
            Place::File(path, 0) => path.clone(),
            Place::File(path, line) => format!("{path}:{line}"),
            Place::Commit(hash) => format!("{hash:.7}"),
        }
    }
}
