//! Finds the revisions, the pull request or the period that a question names.

use std::ops::Range;

use inquest_contract::history::{Bounds, Extent};

/// Stands for the newest release, wherever a revision can be named.
pub const LATEST_RELEASE: &str = "latest release";

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const NUMBERS: [&str; 12] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Words that may stand between a preposition and what it is about.
const FILLERS: [&str; 7] = ["the", "version", "release", "tag", "commit", "branch", "our"];

/// A question's words, without the punctuation around them.
pub struct Words<'a> {
    pub written: Vec<&'a str>,
    pub lower: Vec<String>,
}

/// A revision, or a stretch of dates, and the words that name it.
struct Point {
    words: Range<usize>,
    start: String,
    /// For dates, the day after the last.
    end: Option<String>,
    is_commit: bool,
}

pub fn bare(word: &str) -> &str {
    let word = word
        .trim_start_matches(['"', '\'', '(', '`', '“'])
        .trim_end_matches(['?', '!', ',', ';', ':', '"', '\'', '`', '”', '.']);
    if word.ends_with("()") { word } else { word.trim_end_matches(')') }
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let written: Vec<&str> = text.split_whitespace().map(bare).collect();
        Words { lower: written.iter().map(|word| word.to_lowercase()).collect(), written }
    }

    pub fn has_any(&self, list: &str) -> bool {
        self.lower.iter().any(|word| is_among(list, word))
    }

    /// The word that is `back` places before `at`, or nothing.
    fn before(&self, at: usize, back: usize) -> &str {
        at.checked_sub(back).map_or("", |at| &self.lower[at])
    }

    fn at(&self, at: usize) -> &str {
        self.lower.get(at).map_or("", String::as_str)
    }

    fn preposition_before(&self, at: usize) -> &str {
        self.lower[..at]
            .iter()
            .rev()
            .find(|word| !FILLERS.contains(&word.as_str()))
            .map_or("", String::as_str)
    }

    /// The extent, and the places of the words that name it.
    pub fn extent(&self) -> Option<(Extent, Vec<usize>)> {
        let places = || 0..self.lower.len();
        let single = places().find_map(|at| self.range_or_request(at).or_else(|| self.last_few(at)));
        if let Some((extent, words)) = single {
            return Some((extent, words.collect()));
        }
        let revisions: Vec<Point> = places().filter_map(|at| self.revision(at)).collect();
        let mut dates: Vec<Point> = places().filter_map(|at| self.date(at)).collect();
        dates.dedup_by_key(|date| date.words.end);
        let points = if revisions.is_empty() { dates } else { revisions };
        let first = points.first()?;
        let preposition = self.preposition_before(first.words.start);
        let start = Some(first.start.clone());
        let bounds = match (points.get(1), preposition) {
            (Some(second), _) => {
                Some(Bounds { start, end: second.end.clone().or(Some(second.start.clone())) })
            }
            (None, "since" | "from") => Some(Bounds { start, end: None }),
            (None, "after") => Some(Bounds { start: first.end.clone().or(start), end: None }),
            (None, "before" | "until") => Some(Bounds { start: None, end: start }),
            (None, _) => first.end.clone().map(|end| Bounds { start, end: Some(end) }),
        };
        let extent = match bounds {
            Some(bounds) if first.end.is_some() => Extent::Dates(bounds),
            Some(bounds) => Extent::Between(bounds),
            None if first.is_commit => Extent::OneCommit(first.start.clone()),
            None => Extent::Release(first.start.clone()),
        };
        Some((extent, points.into_iter().take(2).flat_map(|point| point.words).collect()))
    }

    /// `A..B`, `#12`, `PR 12`, or a link to a pull request.
    fn range_or_request(&self, at: usize) -> Option<(Extent, Range<usize>)> {
        let word = self.at(at);
        if let Some((start, end)) = self.written[at].split_once("..").filter(|(start, _)| !start.is_empty())
            && (is_version(start) || is_hash(start) || is_usual_name(start))
        {
            let end = Some(end.trim_start_matches('.').to_owned());
            return Some((Extent::Between(Bounds { start: Some(start.to_owned()), end }), at..at + 1));
        }
        if word == "unreleased" {
            return Some((
                Extent::Between(Bounds { start: Some(LATEST_RELEASE.to_owned()), end: None }),
                at..at + 1,
            ));
        }
        let linked = ["/pull/", "/merge_requests/"]
            .iter()
            .find_map(|route| word.split_once(route)?.1.split('/').next());
        let marked = ["#", "!", "pr#", "pr-", "pr", "gh-"].iter().find_map(|mark| word.strip_prefix(mark));
        let announced = is_among("pr mr request issue pull ticket", self.before(at, 1)).then_some(word);
        Some((Extent::PullRequest(linked.or(marked).or(announced)?.parse().ok()?), at..at + 1))
    }

    /// "The last 3 weeks", "this month", "two days ago", "yesterday" or "the last 5 commits".
    fn last_few(&self, at: usize) -> Option<(Extent, Range<usize>)> {
        let unit = self.at(at).trim_end_matches('s');
        if let Some(days) = ["today", "yesterday"].iter().position(|day| *day == unit) {
            return Some((Extent::LastDays(days as u32 + 1), at..at + 1));
        }
        let counted = self.before(at, if self.before(at, 1) == "of" { 2 } else { 1 });
        let spelt = NUMBERS.iter().position(|number| *number == counted).map(|place| place as u32 + 1);
        let vague = is_among("few couple several", counted).then_some(3);
        let count = counted.parse().ok().or(spelt).or(vague);
        let length = if count.is_some() { 2 + usize::from(self.before(at, 1) == "of") } else { 1 };
        if !is_among("last past this latest previous recent", self.before(at, length))
            && self.at(at + 1) != "ago"
        {
            return None;
        }
        let days = match unit {
            "day" => 1,
            "week" => 7,
            "month" => 31,
            "quarter" => 92,
            "year" => 366,
            "commit" => {
                let start = Some(format!("HEAD~{}", count?));
                return Some((
                    Extent::Between(Bounds { start, end: None }),
                    at.saturating_sub(length)..at + 1,
                ));
            }
            _ => return None,
        };
        Some((Extent::LastDays(count.unwrap_or(1).saturating_mul(days)), at.saturating_sub(length)..at + 1))
    }

    fn revision(&self, at: usize) -> Option<Point> {
        let (word, previous) = (self.written[at], self.before(at, 1));
        let point = |name: &str, is_commit| {
            Some(Point { words: at..at + 1, start: name.to_owned(), end: None, is_commit })
        };
        if is_among("last latest newest recent previous current", previous) {
            let with_adjective = |it: Point| Point { words: at - 1..at + 1, ..it };
            match self.at(at) {
                "commit" => return point("HEAD", true).map(with_adjective),
                "release" | "version" | "tag" => return point(LATEST_RELEASE, false).map(with_adjective),
                _ => {}
            }
        }
        let hash = word.split_once("/commit/").map_or(word, |(_, hash)| hash);
        if is_hash(hash) || (previous == "commit" && word.len() >= 4 && is_hexadecimal(word)) {
            return point(hash, true);
        }
        let preposition = self.preposition_before(at);
        let is_named_so = is_among("version release tag", previous) || self.at(at + 1) == "release";
        // In "support for Python 3.8", the version is another product's.
        let is_placed =
            is_among("in since between from to and after before until of for with did does vs", preposition)
                || at == 0
                || word.starts_with('v')
                || word.matches('.').count() > 1;
        if (is_version(word) && (is_placed || is_named_so)) || (is_named_so && word.parse::<u8>().is_ok()) {
            return point(word, false);
        }
        let is_bound =
            is_among("since between and after", preposition) && self.has_any("since between after");
        let is_branch = is_among("branch tag", previous) || (is_usual_name(word) && is_bound);
        let names_branch = is_branch && !inquest_words::is_stop_word(word) && (is_bound || previous == "tag");
        if names_branch || word.starts_with("HEAD~") || word == "HEAD^" {
            point(word, word.starts_with("HEAD"))
        } else {
            None
        }
    }

    /// `2024-01-31`, `2024-01`, `January 2024` or `2024`.
    fn date(&self, at: usize) -> Option<Point> {
        let names_month =
            |word: &str| MONTHS.iter().position(|month| word.len() >= 3 && month.starts_with(word));
        let month_name = names_month(self.at(at));
        let last = at + usize::from(month_name.is_some());
        let mut numbers = self.at(last).split('-').map(str::parse::<u32>);
        let year = numbers.next()?.ok().filter(|year| (1970..2200).contains(year))?;
        let (month, day) = (numbers.next().transpose().ok()?, numbers.next().transpose().ok()?);
        let month = month.or(month_name.map(|place| place as u32 + 1));
        let is_placed = is_among(
            "in since between from to and after before until during on of",
            self.preposition_before(at),
        );
        if !is_placed
            || month.is_some_and(|month| !(1..=12).contains(&month))
            || day.is_some_and(|day| day > 31)
        {
            return None;
        }
        let next = match (month, day) {
            (Some(month), Some(day)) if day < days_in(year, month) => (year, month, day + 1),
            (Some(month), _) if month < 12 => (year, month + 1, 1),
            _ => (year + 1, 1, 1),
        };
        let written = |(year, month, day): (u32, u32, u32)| format!("{year}-{month:02}-{day:02}");
        let start = written((year, month.unwrap_or(1), day.unwrap_or(1)));
        Some(Point { words: at..last + 1, start, end: Some(written(next)), is_commit: false })
    }
}

fn days_in(year: u32, month: u32) -> u32 {
    match month {
        2 => 28 + u32::from(year.is_multiple_of(4) && year != 2100),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// `list` has a space between its words.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_hexadecimal(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_hash(word: &str) -> bool {
    (7..=64).contains(&word.len()) && is_hexadecimal(word) && word.contains(|c: char| c.is_ascii_digit())
}

fn is_usual_name(word: &str) -> bool {
    is_among("main master develop trunk HEAD", word)
        || word.starts_with("origin/")
        || word.starts_with("HEAD~")
}

/// `v2`, `2.1`, `2.1.0-rc1` or `shop-2.1.0`.
fn is_version(word: &str) -> bool {
    let Some(start) = word.find(|c: char| c.is_ascii_digit()) else { return false };
    let (name, numbers) = word.split_at(start);
    let is_dotted =
        numbers.split('.').nth(1).is_some_and(|minor| minor.starts_with(|c: char| c.is_ascii_digit()));
    match name {
        "v" | "V" => is_dotted || numbers.bytes().all(|byte| byte.is_ascii_digit()),
        _ => is_dotted && (name.is_empty() || name.trim_end_matches('v').ends_with(['-', '@'])),
    }
}

#[test]
fn each_way_to_name_a_part_of_the_history_is_read() {
    let extent = |question| Words::of(question).extent().map(|(extent, _)| extent);
    let bounds = |start: &str, end: &str| Bounds {
        start: Some(start.to_owned()),
        end: (!end.is_empty()).then(|| end.to_owned()),
    };
    for (question, expected) in [
        ("What changed since v3.0.0?", Extent::Between(bounds("v3.0.0", ""))),
        ("carts, from 2.1 to version 2.2.1", Extent::Between(bounds("2.1", "2.2.1"))),
        ("what is in main..release/2", Extent::Between(bounds("main", "release/2"))),
        ("anything new since the last release?", Extent::Between(bounds(LATEST_RELEASE, ""))),
        ("the last five commits", Extent::Between(bounds("HEAD~5", ""))),
        ("what got fixed in 14.3", Extent::Release("14.3".to_owned())),
        ("explain `9cce9e04`.", Extent::OneCommit("9cce9e04".to_owned())),
        ("what did the latest commit do?", Extent::OneCommit("HEAD".to_owned())),
        ("What did PR 99 change?", Extent::PullRequest(99)),
        ("https://github.com/a/b/pull/7/files", Extent::PullRequest(7)),
        ("tax changes in the past couple of weeks", Extent::LastDays(21)),
        ("what happened in February 2024?", Extent::Dates(bounds("2024-02-01", "2024-03-01"))),
        ("commits on 2023-12-31", Extent::Dates(bounds("2023-12-31", "2024-01-01"))),
    ] {
        assert_eq!(extent(question), Some(expected), "{question}");
    }
    assert_eq!(extent("what changed about Python 3.8 and the defaced HTTP/1.1 page?"), None);
}
