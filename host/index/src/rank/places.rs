//! Finds the files and lines that a question names, by themselves or in a pasted stack trace.

use super::candidates::Candidates;
use super::model::Cue;
use crate::files::{file_name, language, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::{Error, Snapshot};

const MOST_MENTIONS: usize = 60;
/// A name that more files than this share, such as `index.js`, points nowhere.
const MOST_NAMESAKES: usize = 8;
/// Among a file's chunks, the worth of holding the line that is named.
const AT_THE_LINE: f32 = 8.0;
/// A frame in an installed library must not be taken for a namesake here.
const INSTALLED: [&str; 7] =
    ["site-packages/", "node_modules/", "/lib/python", "/rustc/", "/.cargo/", "/gems/", "/go/src/"];

struct Mention {
    path: String,
    line: Option<u32>,
    /// The name that a frame gives its function.
    function: Option<String>,
}

impl Mention {
    fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: None, function: None }
    }

    /// A trace may be from another version, and then its function's name is better than its line.
    fn chunk(&self, snapshot: &Snapshot, file: FileId) -> Result<Option<ChunkId>, Error> {
        let Some(line) = self.line else { return Ok(None) };
        let at_line = snapshot.chunk_at(file, line)?;
        let Some(function) = &self.function else { return Ok(at_line) };
        let defined = snapshot.defined(function, MOST_MENTIONS)?.into_iter().map(|found| found.chunk);
        let defined: Vec<ChunkId> = defined.filter(|chunk| snapshot.file_of(*chunk) == file).collect();
        let agrees = match at_line {
            Some(chunk) => {
                defined.contains(&chunk)
                    || snapshot.chunk(chunk)?.name.split('.').any(|part| part == function)
            }
            None => false,
        };
        Ok(if agrees { at_line } else { defined.first().copied().or(at_line) })
    }
}

/// The paths of files that a question names, if none of them is here. Empty if one is.
pub fn missing_paths(snapshot: &Snapshot, question: &str) -> Vec<String> {
    let paths = mentions(question).into_iter().take(MOST_MENTIONS).map(|mention| mention.path);
    let paths: Vec<String> = paths.filter(|path| has_extension(path) && !path.contains(' ')).collect();
    let any_here = paths.iter().any(|path| !files_ending_like(snapshot, path).is_empty());
    // Without a folder it may be a property, such as `request.json`, or a product, such as Node.js.
    paths.into_iter().filter(|path| !any_here && path.contains('/') && !path.starts_with("//")).collect()
}

pub fn add(all: &mut Candidates) -> Result<(), Error> {
    let (snapshot, question) = (all.snapshot, all.question);
    let mut mentions = mentions(&question.text);
    // Python prints the innermost frame last, and nearly everything else prints it first.
    if question.text.contains("\", line ") {
        mentions.reverse();
    }
    if question.is_overview {
        let readme =
            snapshot.files().iter().find(|file| file.path.to_lowercase().split('.').next() == Some("readme"));
        mentions.extend(readme.map(|file| Mention::file(&format!("/{}", file.path))));
    }
    let mut frames = 0;
    for mention in mentions.iter().take(MOST_MENTIONS) {
        let files = files_ending_like(snapshot, &mention.path);
        if files.is_empty() || files.len() > MOST_NAMESAKES {
            continue;
        }
        let sureness = match mention.line {
            Some(_) => 0.2 + 0.8 * 0.65f32.powi(frames),
            None if files.len() == 1 => 1.0,
            // In a long question, a name that several files share is more likely a kind of file.
            None => 1.0 - 0.9 * question.wordiness,
        } / files.len() as f32;
        frames += i32::from(mention.line.is_some());
        for file in files {
            let chunk = mention.chunk(snapshot, file)?;
            let Some(found) = all.entry(file) else { continue };
            match chunk {
                Some(chunk) => found.favour(chunk, AT_THE_LINE * sureness.powi(2)),
                None => found.favour(snapshot.chunks_of(file).start, 0.0),
            }
            found.cues.raise(Cue::Place, sureness);
        }
    }
    Ok(())
}

fn mentions(question: &str) -> Vec<Mention> {
    // The whole question, and what it quotes, may be a path with spaces in it.
    let quoted = ['"', '`'].into_iter().flat_map(|quote| question.split(quote).skip(1).step_by(2));
    let spaced = quoted
        .chain([question])
        .filter(|text| text.contains([' ', ':']) && text.len() < 300 && has_extension(text));
    let mut found: Vec<Mention> = spaced.map(Mention::file).collect();

    let in_path =
        |c: char| (c.is_alphanumeric() && !inquest_words::is_ideograph(c)) || "_-./\\+@~".contains(c);
    let mut rest = question;
    while let Some(start) = rest.find(in_path) {
        let (run, after) =
            rest[start..].split_at(rest[start..].find(|c| !in_path(c)).unwrap_or(rest.len() - start));
        let path = run.trim_end_matches('.').replace('\\', "/");
        let by_name_alone = path.ends_with("file") && language::detect(&path, "") != "text";
        if path.contains(['/', '.']) || by_name_alone || run.len() == question.len() {
            let before = &question[..question.len() - after.len() - run.len()];
            found.push(Mention { path, line: line_number(after), function: function(before, after) });
        }
        rest = after;
    }
    found
}

/// The name in `", line 12, in NAME` after a path, or in `at Class.NAME (` before it.
fn function(before: &str, after: &str) -> Option<String> {
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    let python =
        after.lines().next().and_then(|rest| rest.split_once(", in ")?.1.split(|c| !in_name(c)).next());
    let others = || before.strip_suffix('(')?.trim_end().rsplit(|c| !in_name(c)).next();
    python.or_else(others).filter(|name| !name.is_empty()).map(str::to_owned)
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
        if shared == 0 || (shared == 1 && INSTALLED.iter().any(|mark| path.contains(mark))) {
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
