//! What one look-up found, and how the model is shown it.

use inquest_sdk::dossier::{commit_heading, evidence_heading, qualified_path};
use inquest_sdk::{CaseFile, Commit, Evidence, clip, compact_lines};

const LONGEST_LINE: usize = 220;
const LONGEST_SUBJECT: usize = 140;

/// One thing that was found.
#[derive(Clone)]
pub enum Item {
    /// With a note such as `possible`, or none.
    Lines(Evidence, &'static str),
    /// Only its place is shown, for the model to read or to keep.
    Place(Evidence),
    /// A diff or a discussion, which has no lines in any file.
    Text(Evidence),
    /// `body` is how many characters of its message are shown after the subject.
    Commit { commit: Commit, note: String, body: usize },
    /// Something that was listed or counted.
    Fact(String),
}

#[derive(Default)]
pub struct LookUp {
    pub items: Vec<Item>,
    /// How many there are, if that is more than the items, and what they are, as in `lines, in 3 files`.
    pub total: usize,
    pub counts: String,
    /// What to say in place of "N of M".
    pub summary: Option<String>,
    pub gaps: Vec<String>,
}

impl LookUp {
    pub fn of(items: Vec<Item>, total: usize, counts: impl Into<String>) -> Self {
        Self { total: total.max(items.len()), items, counts: counts.into(), ..Self::default() }
    }

    pub fn is_complete(&self) -> bool {
        self.items.len() >= self.total
    }

    pub fn summary(&self) -> String {
        self.summary
            .clone()
            .unwrap_or_else(|| format!("{} of {} {}", self.items.len(), self.total, self.counts))
    }

    /// Shows as many items as fit in `room` characters, and forgets the rest.
    pub fn show(&mut self, case: &CaseFile, room: usize) -> String {
        let mut text = String::new();
        let mut last = None;
        let mut shown = 0;
        for item in &self.items {
            let part = item.show(case, &mut last);
            if text.len() + part.len() > room {
                if shown == 0 {
                    text = part[..part.floor_char_boundary(room)].to_owned() + "\n(cut short)\n";
                    shown = 1;
                }
                break;
            }
            text += &part;
            shown += 1;
        }
        self.items.truncate(shown);
        text + &self.gaps.join("\n")
    }
}

impl Item {
    /// `last` is the file and the definition of the lines just before, whose names are not repeated.
    pub fn show(&self, case: &CaseFile, last: &mut Option<(String, String)>) -> String {
        let path = |evidence: &Evidence| qualified_path(case, &evidence.repository, &evidence.path);
        let before = last.take();
        match self {
            Self::Lines(evidence, note) => {
                let (path, name) = last.insert((path(evidence), evidence.name.clone()));
                match before {
                    Some((same, named)) if same == *path => numbered(
                        evidence,
                        if named == *name {
                            ""
                        } else if name.is_empty() {
                            "top level"
                        } else {
                            name
                        },
                        note,
                    ),
                    _ => format!("{path}\n{}", numbered(evidence, name, note)),
                }
            }
            Self::Place(it) => format!("{}:{}-{} {}\n", path(it), it.start_line, it.end_line, it.name),
            Self::Text(evidence) => {
                format!(
                    "{}\n{}\n",
                    evidence_heading(case, evidence, ""),
                    evidence.content.as_deref().unwrap_or_default()
                )
            }
            Self::Commit { commit, note, body } => {
                let (subject, rest) = commit.message.split_once('\n').unwrap_or((&commit.message, ""));
                let rest = Vec::from_iter(rest.split_whitespace()).join(" ");
                let rest = if *body == 0 || rest.is_empty() {
                    String::new()
                } else {
                    format!("  {}\n", clip(&rest, *body))
                };
                format!("{}: {}\n{rest}", commit_heading(commit, note), clip(subject, LONGEST_SUBJECT))
            }
            Self::Fact(fact) => format!("{fact}\n"),
        }
    }
}

/// Each line that is not blank behind its number, under the name of the definition that holds them.
fn numbered(evidence: &Evidence, name: &str, note: &str) -> String {
    let lines = compact_lines(evidence.content.as_deref().unwrap_or_default(), LONGEST_LINE);
    // The last heading of a page says the most.
    let name = name.rsplit(" > ").next().unwrap_or(name);
    let mut text = if name.is_empty() { String::new() } else { format!("[{}]\n", clip(name, 60)) };
    for (number, line) in (evidence.start_line..).zip(&lines).filter(|(_, line)| !line.is_empty()) {
        text += &format!("{number} {line}\n");
    }
    if note.is_empty() { text } else { format!("{} ({note})\n", text.trim_end()) }
}
