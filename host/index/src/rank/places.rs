//! Finds the files and lines that a question names, by themselves or in a pasted stack trace.

use crate::files::{file_name, language, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::{Error, Snapshot};

const MOST_MENTIONS: usize = 60;
/// A name that more files than this share, such as `index.js`, points nowhere.
const MOST_NAMESAKES: usize = 8;

pub struct Place {
    pub file: FileId,
    /// The chunk that holds the line, if one was given.
    pub chunk: Option<ChunkId>,
    /// 1 for a file that is named beyond doubt or for a trace's innermost frame, and less for others.
    pub weight: f32,
}

struct Mention {
    path: String,
    line: Option<u32>,
}

pub fn named_places(snapshot: &Snapshot, question: &str) -> Result<Vec<Place>, Error> {
    let mut mentions = mentions(question);
    // Python prints the innermost frame last, and nearly everything else prints it first.
    if question.contains("most recent call last") || question.contains("\", line ") {
        mentions.reverse();
    }
    let mut places = Vec::new();
    let mut frames = 0.0;
    for mention in mentions.iter().take(MOST_MENTIONS) {
        let files = files_ending_like(snapshot, &mention.path);
        if files.is_empty() || files.len() > MOST_NAMESAKES {
            continue;
        }
        let depth = if mention.line.is_some() { 0.4 + 0.6 / (1.0 + 2.0 * frames) } else { 1.0 };
        frames += f32::from(mention.line.is_some());
        for &file in &files {
            let chunk = mention.line.map(|line| snapshot.chunk_at(file, line)).transpose()?.flatten();
            places.push(Place { file, chunk, weight: depth / (files.len() as f32).sqrt() });
        }
    }
    Ok(places)
}

fn mentions(question: &str) -> Vec<Mention> {
    // The whole question, and what it quotes, may be a path with spaces in it.
    let quoted = ['"', '`'].into_iter().flat_map(|quote| question.split(quote).skip(1).step_by(2));
    let spaced = quoted
        .chain([question])
        .filter(|text| text.contains([' ', ':']) && text.len() < 300 && has_extension(text));
    let mut found: Vec<Mention> = spaced.map(|text| Mention { path: text.to_owned(), line: None }).collect();

    let in_path =
        |c: char| (c.is_alphanumeric() && !inquest_words::is_ideograph(c)) || "_-./\\+@~".contains(c);
    let mut rest = question;
    while let Some(start) = rest.find(in_path) {
        let (run, after) =
            rest[start..].split_at(rest[start..].find(|c| !in_path(c)).unwrap_or(rest.len() - start));
        let path = run.trim_end_matches('.').replace('\\', "/");
        let by_name_alone = path.ends_with("file") && language::detect(&path, "") != "text";
        if path.contains(['/', '.']) || by_name_alone || run.len() == question.len() {
            found.push(Mention { path, line: line_number(after) });
        }
        rest = after;
    }
    found
}

fn has_extension(path: &str) -> bool {
    language::by_extension(stem_and_extension(path).1).is_some()
}

/// The line in what follows a path: `:12`, `", line 12`, `(12,5)`, `:line 12`, ` on line 12` or `#L12`.
fn line_number(after: &str) -> Option<u32> {
    let markers = ["\", line ", ":line ", " on line ", ", line ", " line ", ": line ", "#L", ":", "("];
    markers.iter().find_map(|marker| {
        after.strip_prefix(marker)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}

/// The files that share the most trailing parts with a path, which may be from another machine.
fn files_ending_like(snapshot: &Snapshot, path: &str) -> Vec<FileId> {
    let name = file_name(path);
    let mut best = (0, Vec::new());
    for (id, file) in snapshot.files().iter().enumerate() {
        let ends_alike = file.path.len() >= name.len()
            && file.path.as_bytes()[file.path.len() - name.len()..].eq_ignore_ascii_case(name.as_bytes());
        if !ends_alike {
            continue;
        }
        let shared = file
            .path
            .rsplit('/')
            .zip(path.rsplit('/'))
            .take_while(|(a, b)| a.eq_ignore_ascii_case(b))
            .count();
        let whole = shared == file.path.split('/').count();
        let fit = 2 * shared + usize::from(whole && path.contains('/'));
        // A frame in an installed library must not be taken for a namesake here.
        let foreign =
            ["site-packages/", "node_modules/", "/lib/python", "/rustc/", "/.cargo/", "/gems/", "/go/src/"];
        if shared == 0 || (shared == 1 && foreign.iter().any(|mark| path.contains(mark))) {
            continue;
        }
        if fit > best.0 {
            best = (fit, Vec::new());
        }
        if fit == best.0 {
            best.1.push(id);
        }
    }
    best.1
}
