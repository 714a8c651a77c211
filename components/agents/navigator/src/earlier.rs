//! Reads what the last answer of a conversation cited, from its text.

use std::collections::HashSet;

use inquest_sdk::{Reading, Turn};

use crate::text::shape;

#[derive(Default)]
pub struct Earlier {
    /// The last question that stood alone.
    pub question: String,
    /// Of the last answer, in the order shown.
    pub entries: Vec<Entry>,
    /// The lines of that answer that hold its first quotes.
    pub quotes: String,
}

const QUOTES_KEPT: usize = 6;

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Empty for lines outside any definition.
    pub name: String,
    pub path: String,
}

impl Earlier {
    pub fn of(conversation: &[Turn]) -> Self {
        let Some(last) = conversation.last() else { return Self::default() };
        let alone = conversation.iter().rev().find(|turn| !Reading::new(&turn.question).refers_back());
        Self { question: alone.unwrap_or(last).question.clone(), ..Self::read(&last.answer) }
    }

    /// An answer that no model wrote starts each entry with "Heading: `name` in `path`", or with the path alone.
    fn read(answer: &str) -> Self {
        let mut entries = Vec::new();
        for line in answer.lines().skip(1).filter(|line| !line.starts_with("- ")) {
            let entry = match line.split('`').collect::<Vec<_>>()[..] {
                [_, name, " in ", path, ""] => Entry { name: name.to_owned(), path: path.to_owned() },
                [_, path, ""] => Entry { name: String::new(), path: path.to_owned() },
                _ => continue,
            };
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        let quotes = answer.lines().filter(|line| line.starts_with("- ")).take(QUOTES_KEPT);
        Self { question: String::new(), entries, quotes: Vec::from_iter(quotes).join("\n") }
    }

    pub fn is_followed(&self) -> bool {
        !self.question.is_empty()
    }

    /// The names in its quotes that may stand for a value or an error, each once.
    pub fn constants_and_types(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        let is_compound = |name: &&str| name.chars().skip(1).any(char::is_uppercase);
        shape::names(&self.quotes).filter(is_compound).filter(move |name| seen.insert(*name))
    }

    /// From 0 to 1: how early the last answer cited something that fits.
    pub fn nearness(&self, fits: impl Fn(&Entry) -> bool) -> f32 {
        self.entries.iter().position(fits).map_or(0.0, |place| 1.0 / (1.0 + place as f32 / 2.0))
    }
}

#[test]
fn entries_are_read_from_their_headings() {
    let earlier = Earlier::read(
        "It is `x`.\n\nSet in: `a.py`\n- `x = 1` [1]\n\nUsed by: `Cart.total` in `b.py`\n- `x` [2]",
    );
    assert_eq!(
        Vec::from_iter(earlier.entries.iter().map(|it| (&*it.name, &*it.path))),
        [("", "a.py"), ("Cart.total", "b.py")]
    );
}
