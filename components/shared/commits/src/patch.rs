//! Reads a unified diff, as git or `diff -u` prints it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FilePatch {
    /// `None` on the side that lacks the file.
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    /// The start of the hash of the old version, from git's `index` line.
    pub old_blob: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hunk {
    /// Counted from 1.
    pub old_start: usize,
    pub new_start: usize,
    /// Each with its mark: `-`, `+`, or a space for a line of context.
    pub lines: Vec<(char, String)>,
}

impl FilePatch {
    pub fn path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }

    pub fn lines_marked(&self, mark: char) -> impl Iterator<Item = &str> {
        self.hunks.iter().flat_map(move |hunk| hunk.lines_marked(mark))
    }
}

impl Hunk {
    pub fn lines_marked(&self, mark: char) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(move |(own, _)| *own == mark).map(|(_, line)| line.as_str())
    }
}

/// Whatever is not part of a file's patch is passed over, such as a commit's message or a binary file.
pub fn parse(diff: &str) -> Vec<FilePatch> {
    let mut files: Vec<FilePatch> = Vec::new();
    let mut old_blob = None;
    let mut lines = diff.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(blobs) = line.strip_prefix("index ") {
            old_blob = blobs.split_once("..").map(|(old, _)| old.to_owned());
        } else if let Some(old) = line.strip_prefix("--- ")
            && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
        {
            let (old_path, new_path) = without_prefixes(path(old), path(&new[4..]));
            files.push(FilePatch { old_path, new_path, old_blob: old_blob.take(), hunks: Vec::new() });
        } else if let Some((file, [old, new])) = files.last_mut().zip(ranges(line)) {
            let mut hunk = Hunk { old_start: old.0, new_start: new.0, lines: Vec::new() };
            let (mut old_left, mut new_left) = (old.1, new.1);
            while old_left > 0 || new_left > 0 {
                let is_of_hunk = |next: &&str| next.is_empty() || next.starts_with([' ', '-', '+', '\\']);
                let Some(line) = lines.next_if(is_of_hunk) else { break };
                // An editor may have trimmed an empty line of context.
                let mark = line.chars().next().unwrap_or(' ');
                if mark != '\\' {
                    old_left = old_left.saturating_sub(usize::from(mark != '+'));
                    new_left = new_left.saturating_sub(usize::from(mark != '-'));
                    hunk.lines.push((mark, line.get(1..).unwrap_or_default().to_owned()));
                }
            }
            file.hunks.push(hunk);
        }
    }
    files
}

/// The first line and the length of each side of `@@ -1,2 +3,4 @@`. An empty side starts after the line it names.
fn ranges(header: &str) -> Option<[(usize, usize); 2]> {
    let (old, rest) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let range = |text: &str| {
        let (start, length) = text.split_once(',').unwrap_or((text, "1"));
        let (start, length): (usize, usize) = (start.parse().ok()?, length.parse().ok()?);
        Some((start.saturating_add(usize::from(length == 0)), length))
    };
    Some([range(old)?, range(rest.split_once(" @@")?.0)?])
}

fn path(written: &str) -> Option<String> {
    let written = written.split('\t').next().unwrap_or(written);
    let quoted = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    (written != "/dev/null").then(|| quoted.map_or_else(|| written.to_owned(), unescape))
}

/// Takes off `a/` and `b/`, or the letters that `diff.mnemonicPrefix` puts in their place.
fn without_prefixes(old: Option<String>, new: Option<String>) -> (Option<String>, Option<String>) {
    let has_prefix = |path: &String| matches!(path.get(..2), Some("a/" | "b/" | "c/" | "i/" | "w/"));
    let is_prefixed = old.iter().chain(&new).all(has_prefix) && old != new;
    let cut = |path: String| if is_prefixed { path[2..].to_owned() } else { path };
    (old.map(cut), new.map(cut))
}

/// Reads a path that git has quoted as C does.
fn unescape(quoted: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = quoted.bytes();
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first - b'0', |sum, digit| sum * 8 + (digit & 7))
            }
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            escaped => escaped.unwrap_or(byte),
        });
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[test]
fn a_removed_line_that_looks_like_a_header_stays_in_its_hunk() {
    let diff = "index 12ab..34cd 100644\n--- \"a/gr\\303\\266.sql\"\n+++ \"b/gr\\303\\266.sql\"\n\
        @@ -4 +4 @@ x\n--- old\n+++ new\n--- /dev/null\n+++ b/new file.py\t\n@@ -0,0 +1 @@\n+pass\n";
    let [first, second] = parse(diff).try_into().unwrap();
    assert_eq!((first.path(), first.old_blob.as_deref()), ("grö.sql", Some("12ab")));
    assert_eq!(first.hunks[0].lines, [('-', "-- old".to_owned()), ('+', "++ new".to_owned())]);
    assert_eq!((second.path(), &second.old_path), ("new file.py", &None));
}
