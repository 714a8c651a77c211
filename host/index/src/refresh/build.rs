//! Reads and cuts the changed files on all cores, and writes them into new segments.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use inquest_contract::chunking::{ChunkerError, SourceFile};
use inquest_contract::mapping::Facts;
use inquest_search::Error;
use inquest_search::Snapshot;
use inquest_search::store::manifest::{IndexedFile, Manifest, SkippedFile, Version};
use inquest_search::store::record::Record;
use inquest_search::store::schema::{Analyser, Documents};
use xxhash_rust::xxh3::xxh3_64;

use super::compact;
use super::options::{Chunker, RefreshOptions};
use super::plan::Plan;
use crate::files::purpose::Purpose;
use crate::files::secrets::Secrets;
use crate::files::{self, found::Found, purpose, skip::Skip};
use crate::store::writer::Writer;

/// One thread writes for all, and each worker holds a chunker's memory, so more would not help.
const MOST_WORKERS: usize = 16;
/// Fewer files than this are not worth starting another chunker for.
const FILES_PER_WORKER: usize = 4;
/// The chunker recurses as deeply as the source nests, on its caller's stack.
const WORKER_STACK: usize = 16 << 20;

enum Outcome {
    Indexed(IndexedFile, Documents),
    Skipped(SkippedFile),
}

pub struct Builder<'a> {
    /// Gives the bytes of the file at a path.
    pub read: &'a (dyn Fn(&str) -> Result<Vec<u8>, Skip> + Sync),
    pub index_dir: &'a Path,
    pub options: &'a RefreshOptions<'a>,
    pub secrets: Secrets,
}

impl Builder<'_> {
    /// Writes the segments that the plan needs, and returns the manifest that would publish them.
    pub fn build(&self, plan: &Plan, earlier: Option<&Snapshot>) -> Result<Manifest, Error> {
        let mut manifest = Manifest { chunker_id: self.options.chunker_id.to_owned(), ..plan.kept.clone() };
        let mut writer = Writer::new(self.index_dir);
        self.read_all(&plan.to_read, |outcome| match outcome {
            Outcome::Indexed(file, documents) => writer.add(file, documents),
            Outcome::Skipped(file) => {
                manifest.skipped.push(file);
                Ok(())
            }
        })?;

        if let Some(earlier) = earlier {
            let retiring = compact::retiring(&manifest);
            manifest.segments.retain(|segment| !retiring.contains(&segment.id));
            let mut analyser = Analyser::default();
            for file in manifest.files.extract_if(.., |file| retiring.contains(&file.segment)) {
                let id = earlier.file_at(&file.path).ok_or_else(|| Error::damaged("a file is missing"))?;
                let records = earlier
                    .chunks_of(id)
                    .map(|chunk| earlier.record(chunk))
                    .collect::<Result<Vec<_>, _>>()?;
                let documents =
                    analyser.documents(&file.path, &file.language, &records, earlier.stored_facts(id)?)?;
                writer.add(file, documents)?;
            }
        }

        let (segments, files) = writer.finish()?;
        manifest.segments.extend(segments);
        manifest.files.extend(files);
        manifest.files.sort_by(|a, b| a.path.cmp(&b.path));
        manifest.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(manifest)
    }

    fn read_all(
        &self,
        files: &[Found],
        mut each: impl FnMut(Outcome) -> Result<(), Error>,
    ) -> Result<(), Error> {
        if files.is_empty() {
            return Ok(());
        }
        (self.options.progress)(0, files.len());
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let workers = cores.min(MOST_WORKERS).min(files.len().div_ceil(FILES_PER_WORKER));
        let next = &AtomicUsize::new(0);
        thread::scope(|scope| {
            // Bounded, so that workers cannot run far ahead of the writer. They stop when it does.
            let (sender, outcomes) = mpsc::sync_channel(workers * 4);
            for sender in std::iter::repeat_n(sender, workers) {
                let work = move || {
                    let mut worker = Worker { builder: self, chunker: None, analyser: Analyser::default() };
                    while let Some(found) = files.get(next.fetch_add(1, Ordering::Relaxed))
                        && sender.send(worker.read(found)).is_ok()
                    {}
                };
                let spawned = thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, work);
                spawned.map_err(Error::io("start a thread to write", self.index_dir))?;
            }
            for (done, outcome) in outcomes.into_iter().enumerate() {
                self.options.ensure_not_cancelled()?;
                each(outcome?)?;
                (self.options.progress)(done + 1, files.len());
            }
            Ok(())
        })
    }
}

struct Worker<'a> {
    builder: &'a Builder<'a>,
    chunker: Option<Box<dyn Chunker>>,
    analyser: Analyser,
}

impl Worker<'_> {
    fn read(&mut self, found: &Found) -> Result<Outcome, Error> {
        let path = found.path.clone();
        let bytes = match (self.builder.read)(&path) {
            Ok(bytes) => bytes,
            Err(reason) => return Ok(Outcome::Skipped(SkippedFile { path, version: None, reason })),
        };
        let version = Version { stamp: found.stamp, hash: xxh3_64(&bytes) };
        let skipped =
            |path, reason| Ok(Outcome::Skipped(SkippedFile { path, version: Some(version), reason }));
        let source = match files::source_file(&path, &bytes, self.builder.secrets) {
            Ok(source) => source,
            Err(reason) => return skipped(path, reason),
        };
        let chunker = match &mut self.chunker {
            Some(chunker) => chunker,
            none => none.insert((self.builder.options.chunker)().map_err(Error::Chunker)?),
        };
        let (records, facts) = match cut(chunker.as_mut(), &source) {
            Ok(described) => described,
            Err(ChunkerError::OnFile(why)) => return skipped(path, Skip::Chunker(why)),
            Err(ChunkerError::CannotRun(why)) => return Err(Error::ChunkerCannotRun(why)),
        };
        let documents = self.analyser.documents(&path, &source.language, &records, facts)?;
        let file = IndexedFile {
            purpose: purpose::classify(&path, &source.language, &source.text),
            lines: records.last().map_or(0, |record| record.end_line),
            language: source.language,
            path,
            version,
            length: 0,
            segment: 0,
            first_document: 0,
            chunks: 0,
        };
        Ok(Outcome::Indexed(file, documents))
    }
}

/// A file that is in no index, as an index would have it. `None` if an index would leave it out.
pub fn describe(
    chunker: &mut dyn Chunker,
    path: &str,
    bytes: &[u8],
    secrets: Secrets,
) -> Option<(SourceFile, Purpose, Facts)> {
    if files::skip::by_path(path, bytes.len() as u64, secrets).is_some() {
        return None;
    }
    let source = files::source_file(path, bytes, secrets).ok()?;
    let (_, facts) = cut(chunker, &source).ok()?;
    let purpose = purpose::classify(path, &source.language, &source.text);
    Some((source, purpose, facts))
}

/// Runs work that calls a chunker, on a stack that is large enough for that.
pub fn with_chunker_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(WORKER_STACK).spawn_scoped(scope, work)?;
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Cuts a file along its definitions, or into windows of lines if the chunker fails on it.
fn cut(chunker: &mut dyn Chunker, source: &SourceFile) -> Result<(Vec<Record>, Facts), ChunkerError> {
    let mut attempt = |file: &SourceFile| {
        let (outline, facts) = chunker.describe(file)?;
        let facts =
            if inquest_map::check(&facts).is_ok() { facts } else { inquest_map::from_outline(&outline) };
        Ok((Record::cut(&file.text, outline).map_err(ChunkerError::OnFile)?, facts))
    };
    match attempt(source) {
        Err(ChunkerError::OnFile(reason)) => {
            // The reason is the chunker's own text, which may quote the file.
            tracing::debug!(path = source.path, "the chunker failed, so the file is cut as plain text");
            tracing::trace!(path = source.path, reason, "why the chunker failed");
            attempt(&SourceFile { language: "text".to_owned(), ..source.clone() })
        }
        outcome => outcome,
    }
}
