//! The signal of the files and lines that a question names, by themselves or in a pasted stack trace.

use inquest_question::{FileNames, Kind, Place, Reading};

use super::candidates::Candidates;
use super::model::Cue;
use crate::files::{file_name, language, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::{Error, Snapshot};

const MOST_DEFINITIONS_READ: usize = 60;
/// A name that more files than this share, such as `index.js`, points nowhere.
const MOST_NAMESAKES: usize = 8;
/// Among a file's chunks, the worth of holding the line that is named.
const AT_THE_LINE: f32 = 8.0;
/// A frame in an installed library must not be taken for a namesake here.
const INSTALLED: [&str; 7] =
    ["site-packages/", "node_modules/", "/lib/python", "/rustc/", "/.cargo/", "/gems/", "/go/src/"];

const FILE_NAMES: FileNames = FileNames {
    has_known_extension: |path| language::by_extension(stem_and_extension(path).1).is_some(),
    is_known_name: |name| language::detect(name, "") != "text",
};

/// The paths of files that a question names, if none of them is here. Empty if one is.
pub fn missing_paths(snapshot: &Snapshot, reading: &Reading) -> Vec<String> {
    let mut paths = reading.file_paths(&FILE_NAMES);
    if paths.iter().any(|path| !files_ending_like(snapshot, path).is_empty()) {
        return Vec::new();
    }
    // Without a folder it may be a property, such as `request.json`, or a product, such as Node.js.
    paths.retain(|path| path.contains('/') && !path.starts_with("//"));
    paths
}

pub fn add(all: &mut Candidates, reading: &Reading) -> Result<(), Error> {
    let snapshot = all.snapshot;
    let mut places = reading.places(&FILE_NAMES);
    if reading.asks(Kind::Overview) {
        places.extend(readme(snapshot));
    }
    let mut frames = 0;
    for place in places.iter().take(Place::MOST) {
        let files = files_ending_like(snapshot, &place.path);
        if files.is_empty() || files.len() > MOST_NAMESAKES {
            continue;
        }
        let sureness = match place.line {
            Some(_) => 0.2 + 0.8 * 0.65f32.powi(frames),
            None if files.len() == 1 => 1.0,
            // In a long question, a name that several files share is more likely a kind of file.
            None => 1.0 - 0.9 * all.question.wordiness,
        } / files.len() as f32;
        frames += i32::from(place.line.is_some());
        for file in files {
            let chunk = chunk_at(snapshot, file, place)?;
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

fn readme(snapshot: &Snapshot) -> Option<Place> {
    let is_readme = |path: &&str| path.to_lowercase().split('.').next() == Some("readme");
    snapshot.paths().find(is_readme).map(|path| Place::whole_file(&format!("/{path}")))
}

/// The chunk that a place's line is in. A trace may be from another version of the code, so where its
/// line and its function's name disagree, the name decides.
fn chunk_at(snapshot: &Snapshot, file: FileId, place: &Place) -> Result<Option<ChunkId>, Error> {
    let Some(line) = place.line else { return Ok(None) };
    let at_line = snapshot.chunk_at(file, line)?;
    let Some(function) = &place.function else { return Ok(at_line) };
    let defined = snapshot.defined(function, MOST_DEFINITIONS_READ)?.into_iter().map(|found| found.chunk);
    let defined: Vec<ChunkId> = defined.filter(|chunk| snapshot.file_of(*chunk) == file).collect();
    if let Some(chunk) = at_line
        && (defined.contains(&chunk) || snapshot.chunk(chunk)?.name.split('.').any(|part| part == function))
    {
        return Ok(at_line);
    }
    Ok(defined.first().copied().or(at_line))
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
