//! What a question about the past wants to know, and about what.

use inquest_contract::history::{Event, Extent};

use super::extent::{Words, bare, is_among};

/// The question that asks for the summary of a review.
pub const UNDER_REVIEW: &str = "What changed in the change under review?";

const ADDING: &str = "add adds added adding introduce introduced introducing land landed appear appeared implemented \
    created built wrote written write contributed authored arrive arrived originally original first shipped ship gain gained";
const REMOVING: &str = "remove removed removing removal drop dropped dropping delete deleted rid gone disappear \
    disappeared ripped axed";
/// These say what is wanted of the history, and nothing of the code.
const OF_HISTORY: &str = "change changes changed changing commit commits release releases released version versions tag \
    history recent recently lately latest last new newest happened happen got get gets went go came come touched \
    modified updated made make ago pr mr pull summarize summarise summary describe list give anything everything what's \
    whats notable ever exactly long date year available become became start started";
const OF_PEOPLE: &str = "knows know knowledge maintains maintain maintainer maintainers maintaining owns own owner owners \
    expert experts ask talk contact review reviewer reviewers author authors contributor contributors person people \
    someone best main mainly mostly top active responsible worked working familiar who's whos code nowadays days now \
    currently ping question questions project repo repository codebase";

/// Lines that a question names as `FILE:LINE` or `FILE:LINE-LINE`.
#[derive(Debug, PartialEq)]
pub struct Lines {
    pub path: String,
    pub start: u32,
    pub end: u32,
}

pub struct Past<'a> {
    text: &'a str,
    words: Words<'a>,
    /// The part of the history that it names, and the places of the words that do.
    extent: Option<(Extent, Vec<usize>)>,
}

impl<'a> Past<'a> {
    pub fn new(question: &'a str) -> Self {
        let words = Words::of(question);
        let mut past = Past { text: question, extent: words.extent(), words };
        // In "when did 2.0 replace 1.1?", the numbers are what is asked about.
        if past.asks_when() && !matches!(past.extent(), Some(Extent::OneCommit(_) | Extent::PullRequest(_))) {
            let names_release =
                matches!(past.extent(), Some(Extent::Release(_))) && past.topic(question).is_empty();
            past.extent = past.extent.filter(|_| names_release);
        }
        past
    }

    pub fn extent(&self) -> Option<&Extent> {
        self.extent.as_ref().map(|(extent, _)| extent)
    }

    /// Whether it asks for a time, a release or a commit: "when", "in which version".
    pub fn asks_when(&self) -> bool {
        let asks = |pair: &[String]| match pair[0].as_str() {
            "which" | "what" => is_among("release version tag commit pr date year", &pair[1]),
            word => word == "how" && is_among("long old", &pair[1]),
        };
        self.words.lower.iter().take(6).any(|word| word == "when") || self.words.lower.windows(2).any(asks)
    }

    /// Whether it asks for the latest of several changes.
    pub fn asks_for_latest(&self) -> bool {
        self.words.has_any("last latest recent recently lately newest")
    }

    /// Whether it asks who made something, and not who knows it now.
    pub fn asks_for_author(&self) -> bool {
        let asks_for_expert = "knows maintains maintainer maintainers owns owner owners expert experts ask talk contact review most";
        !self.words.has_any(asks_for_expert)
            && (self.event() != Event::Decided || self.words.has_any("made changed fixed decided"))
    }

    /// Whether it is about what is not committed, or about the change that is being reviewed.
    pub fn is_about_pending_change(&self) -> bool {
        let is_mine = |pair: &[String]| pair[0] == "my" && is_among("changes change diff edits", &pair[1]);
        self.text == UNDER_REVIEW
            || self.words.has_any("uncommitted unstaged")
            || self.words.lower.windows(2).any(is_mine)
    }

    /// The verb that is nearest to the end decides: "when was the add button removed?".
    pub fn event(&self) -> Event {
        let of_word = |word: &String| match word.as_str() {
            word if is_among(REMOVING, word) => Some(Event::Removed),
            word => is_among(ADDING, word).then_some(Event::Added),
        };
        let is_past_form =
            |word: &&String| word.ends_with("ed") || is_among("built wrote written gone", word);
        let of_past_form = self.words.lower.iter().rev().filter(is_past_form).find_map(of_word);
        // "Why does it drop the header?" is about what the code does.
        let is_past_tense = self.words.has_any("did was were happened") || self.asks_when();
        let of_any_form = || self.words.lower.iter().find_map(of_word).filter(|_| is_past_tense);
        let is_present =
            self.words.lower.iter().take(3).any(|word| is_among("is are does do", word)) && !is_past_tense;
        of_past_form.filter(|_| !is_present).or_else(of_any_form).unwrap_or(Event::Decided)
    }

    /// The group of commits that it asks for, as `wit/capabilities.wit` names them.
    pub fn group(&self) -> Option<&'static str> {
        let groups = [
            ("breaking", "breaking"),
            ("fixed", "fixed fixes bugs bugfixes"),
            ("removed", "removed dropped"),
            ("added", "added features"),
        ];
        groups.into_iter().find(|(_, words)| self.words.has_any(words)).map(|(group, _)| group)
    }

    pub fn lines(&self) -> Option<Lines> {
        let quoted = self.text.split('`').skip(1).step_by(2);
        quoted.chain(self.words.written.iter().copied()).find_map(|place| {
            let (path, lines) = place.rsplit_once(':').filter(|(path, _)| !path.is_empty())?;
            let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
            Some(Lines { path: path.to_owned(), start: start.parse().ok()?, end: end.parse().ok()? })
        })
    }

    /// Its words that may be paths, or the ends of paths. A name before "folder" or "module" is one too.
    pub fn paths(&self) -> Vec<&'a str> {
        let is_path = |&(at, word): &(usize, &&str)| {
            let is_called_so = self
                .words
                .lower
                .get(at + 1)
                .is_some_and(|next| is_among("folder directory dir module package crate", next));
            !self.names_extent(word) && !word.contains("://") && (word.contains(['/', '.']) || is_called_so)
        };
        self.words
            .written
            .iter()
            .enumerate()
            .filter(is_path)
            .map(|(_, word)| word.trim_end_matches("'s"))
            .collect()
    }

    fn names_extent(&self, word: &str) -> bool {
        self.extent
            .iter()
            .flat_map(|(_, places)| places)
            .any(|&at| self.words.written[at].eq_ignore_ascii_case(word))
    }

    /// Its subject, without the words that only speak of the history. It is empty if nothing else is left.
    pub fn topic(&self, subject: &str) -> String {
        let of_event = match self.event() {
            Event::Added => ADDING,
            Event::Removed => REMOVING,
            Event::Decided => "",
        };
        let of_people = if self.words.has_any("who whom who's whos maintainer maintainers contributors") {
            OF_PEOPLE
        } else {
            ""
        };
        let of_group = if self.extent.is_some() {
            "breaking fixed fixes bugs bugfixes features fix request"
        } else {
            ""
        };
        let is_of_topic = |word: &&str| {
            let lower = bare(word).to_lowercase();
            let is_listed = [OF_HISTORY, "since", of_event, of_people, of_group]
                .iter()
                .any(|list| is_among(list, &lower));
            !is_listed && !self.names_extent(bare(word))
        };
        let kept: Vec<&str> = subject.split_whitespace().filter(is_of_topic).collect();
        if kept.iter().all(|word| inquest_words::is_stop_word(bare(word))) {
            String::new()
        } else {
            kept.join(" ")
        }
    }
}

#[test]
fn the_topic_is_what_is_left_without_the_words_about_history() {
    let topic = |question| Past::new(question).topic(question);
    assert_eq!(topic("What changed since v3.0.0?"), "");
    assert_eq!(topic("recent changes to tax rounding since 2.1"), "to tax rounding");
    assert_eq!(topic("when was Python 3.8 dropped"), "when was Python 3.8");
}

#[test]
fn what_the_code_does_is_no_event() {
    let event = |question| Past::new(question).event();
    assert_eq!(event("when was the add button removed?"), Event::Removed);
    assert_eq!(event("when did coupons land"), Event::Added);
    assert_eq!(
        ["Why does it drop the header?", "why is the header removed?"].map(event),
        [Event::Decided; 2]
    );
}
