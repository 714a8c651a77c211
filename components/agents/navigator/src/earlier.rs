//! Reads what the last answer of a conversation cited, from its text.

/// The entries of an answer, in the order shown.
#[derive(Default)]
pub struct Earlier(pub Vec<Entry>);

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Empty for lines outside any definition.
    pub name: String,
    pub path: String,
}

impl Earlier {
    /// An answer that no model wrote starts each entry with "Heading: `name` in `path`", or with the path alone.
    pub fn read(answer: &str) -> Self {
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
        Self(entries)
    }

    /// From 0 to 1: how early the last answer cited something that fits.
    pub fn nearness(&self, fits: impl Fn(&Entry) -> bool) -> f32 {
        self.0.iter().position(fits).map_or(0.0, |place| 1.0 / (1.0 + place as f32 / 2.0))
    }
}

#[test]
fn entries_are_read_from_their_headings() {
    let earlier = Earlier::read(
        "It is `x`.\n\nSet in: `a.py`\n- `x = 1` [1]\n\nUsed by: `Cart.total` in `b.py`\n- `x` [2]",
    );
    assert_eq!(
        Vec::from_iter(earlier.0.iter().map(|it| (&*it.name, &*it.path))),
        [("", "a.py"), ("Cart.total", "b.py")]
    );
}
