//! The lines that a change takes out and puts in. What the index would skip or mask stays so.

use anyhow::Result;
use inquest_commits::{ChangedFile, Clock, Difference, Reader, Topic, hunks};
use inquest_pipeline::history::Extent;
use inquest_pipeline::reply::Commit;
use inquest_search::{Secrets, text_as_indexed};
use serde::Serialize;

use crate::fault::history_fault;
use crate::history::Records;
use crate::repository::Readable;

/// Of all the files together. The later ones are listed without their lines.
const MOST_BYTES: usize = 600_000;

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diff {
    /// If one commit was named.
    pub commit: Option<Commit>,
    pub files: Vec<FileDiff>,
    pub gaps: Vec<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FileDiff {
    pub path: String,
    /// It differs if the file was renamed.
    pub old_path: String,
    /// `added`, `removed` or `modified`.
    pub change: &'static str,
    pub language: String,
    pub added: usize,
    pub removed: usize,
    pub hunks: Vec<Hunk>,
    /// Why its lines are not shown.
    pub left_out: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Hunk {
    pub old_start: u32,
    pub new_start: u32,
    /// Each starts with `+`, `-` or a space.
    pub lines: Vec<String>,
}

/// `range` is as it was given, if the change is committed. With `paths`, only those files are listed.
pub fn diff(
    opened: &dyn Readable,
    reader: &Reader,
    difference: &Difference,
    range: Option<&str>,
    paths: &[String],
    clock: &dyn Clock,
) -> Result<Diff> {
    let commit = match (range, &difference.tip) {
        (Some(name), Some(tip)) if !name.contains("..") => {
            let named = reader.changes(&Extent::OneCommit(tip.clone()), &Topic::default(), 0);
            named.map_err(history_fault)?.principal
        }
        _ => None,
    };
    let is_wanted = |file: &&ChangedFile| paths.is_empty() || paths.contains(&file.path);
    let wanted = difference.files.iter().filter(is_wanted).take_while(|_| !clock.is_cancelled());
    let mut room = MOST_BYTES;
    let files = wanted.map(|file| file_diff(file, opened.secrets(), &mut room)).collect();
    let commit = commit.map(|it| Commit::from(&Records::new(opened, &[]).commit(it.commit)));
    Ok(Diff { commit, files, gaps: reader.gaps() })
}

fn file_diff(file: &ChangedFile, secrets: Secrets, room: &mut usize) -> FileDiff {
    let change = match (&file.old, &file.new) {
        (None, _) => "added",
        (_, None) => "removed",
        _ => "modified",
    };
    let listed =
        FileDiff { path: file.path.clone(), old_path: file.old_path.clone(), change, ..FileDiff::default() };
    let side = |path: &str, bytes: &Option<Vec<u8>>| {
        let bytes = bytes.as_deref().filter(|bytes| !bytes.trim_ascii().is_empty());
        bytes.map(|bytes| text_as_indexed(path, bytes, secrets)).transpose()
    };
    let (old, new) = match (side(&file.old_path, &file.old), side(&file.path, &file.new)) {
        (Ok(old), Ok(new)) => (old, new),
        (_, Err(reason)) | (Err(reason), _) => {
            return FileDiff { left_out: Some(format!("the index skips it ({reason})")), ..listed };
        }
    };
    let language = new.as_ref().or(old.as_ref()).map(|side| side.language.clone()).unwrap_or_default();
    let [old, new] = [old, new].map(|side| side.map(|side| side.text).unwrap_or_default());
    let hunks = hunks(&old, &new);
    let lines = || hunks.iter().flat_map(|hunk| &hunk.lines);
    let count = |mark: char| lines().filter(|line| line.starts_with(mark)).count();
    let counted = FileDiff { language, added: count('+'), removed: count('-'), ..listed };
    let Some(left) = room.checked_sub(lines().map(String::len).sum()) else {
        return FileDiff { left_out: Some("the change is too large to show whole".to_owned()), ..counted };
    };
    *room = left;
    let hunk = |it: inquest_commits::Hunk| Hunk {
        old_start: it.old_start,
        new_start: it.new_start,
        lines: it.lines,
    };
    FileDiff { hunks: hunks.into_iter().map(hunk).collect(), ..counted }
}
