//! The feature of the files and lines that a question names, by themselves or in a pasted stack trace.

use inquest_question::{FileNames, Place, Reading};

use super::candidates::Candidates;
use super::features::Feature;
use crate::files::{file_name, folder, language, stem_and_extension};
use crate::snapshot::{ChunkId, FileId};
use crate::{Error, Purpose, Snapshot};

const MOST_DEFINITIONS_READ: usize = 60;
/// A name that more files than this share, such as `index.js`, points nowhere.
const MOST_NAMESAKES: usize = 8;
/// How many chunks of a file that is named become candidates.
const CHUNKS_OF_A_FILE: usize = 5;
/// What the rest of a file counts for, when one of its lines is named.
const REST_OF_THE_FILE: f32 = 0.15;
const REST_OF_A_REPORTED_FILE: f32 = 0.6;
/// Marks of the path of an installed library, which must not be taken for a file of the same name here.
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

pub fn add(candidates: &mut Candidates, reading: &Reading) -> Result<(), Error> {
    let snapshot = candidates.snapshot;
    let mut places = reading.places(&FILE_NAMES);
    if candidates.question.is_about_the_repository() {
        places.extend(readme(snapshot));
    }
    // A report's trace shows where the fault came to light, which is often not where it is.
    let (feature, rest_of_the_file) = match candidates.question.is_report {
        true => (Feature::ReportedPlace, REST_OF_A_REPORTED_FILE),
        false => (Feature::Place, REST_OF_THE_FILE),
    };
    let mut frames = 0;
    for place in places.iter().take(Place::MOST) {
        let mut files = files_ending_like(snapshot, &place.path);
        if candidates.question.is_report {
            files.retain(|&file| is_more_than_a_namesake(snapshot, file, place));
        }
        if files.is_empty() || files.len() > MOST_NAMESAKES {
            continue;
        }
        let certainty = match place.line {
            // Each frame of a trace counts for less than the one inside it.
            Some(_) => 0.2 + 0.8 * 0.65f32.powi(frames),
            None if files.len() == 1 => 1.0,
            // In a long question, a name that several files share is more likely a kind of file.
            None => 1.0 - 0.9 * candidates.question.wordiness,
        } / files.len() as f32;
        frames += i32::from(place.line.is_some());
        for file in files {
            let at_line = chunk_at(snapshot, file, place)?;
            let of_file = certainty * if at_line.is_some() { rest_of_the_file } else { 1.0 };
            match at_line {
                Some(chunk) => candidates.raise(chunk, feature, certainty)?,
                None => candidates.add_best_of(file, CHUNKS_OF_A_FILE)?,
            }
            for (_, found) in candidates.chunks.range_mut(snapshot.chunks_of(file)) {
                found.features.raise(feature, of_file);
            }
        }
    }
    Ok(())
}

/// A report's `models.py` or `/home/ann/app/index.js` is its author's, unless more than the name agrees.
fn is_more_than_a_namesake(snapshot: &Snapshot, file: FileId, place: &Place) -> bool {
    let file = &snapshot.files()[file];
    let parent = |path| file_name(folder(path));
    let is_bare_name = !place.path.contains('/');
    file.purpose == Purpose::Source
        && (is_bare_name || !file.path.contains('/') || parent(&file.path) == parent(&place.path))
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
    let is_installed = INSTALLED.iter().any(|mark| path.contains(mark));
    let mut best_fit = 0;
    let mut best_files = Vec::new();
    for (id, file) in snapshot.paths().enumerate().filter(|(_, file)| ends_with_in_any_case(file, name)) {
        let parts = file.rsplit('/').zip(path.rsplit('/'));
        let shared_parts = parts.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        if shared_parts == 0 || (shared_parts == 1 && is_installed) {
            continue;
        }
        // Of two files that share as many parts, one whose whole path is given fits better.
        let is_given_whole = shared_parts == file.split('/').count() && path.contains('/');
        let fit = 2 * shared_parts + usize::from(is_given_whole);
        if fit > best_fit {
            best_fit = fit;
            best_files.clear();
        }
        if fit == best_fit {
            best_files.push(id);
        }
    }
    best_files
}

fn ends_with_in_any_case(text: &str, ending: &str) -> bool {
    let start = text.len().checked_sub(ending.len());
    start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes()))
}
