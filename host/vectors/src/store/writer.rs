//! The one writer of a store: it adds, deletes, merges and links vectors, and publishes each step.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::files::{self, Kind};
use super::graph::Graph;
use super::manifest::{FORMAT, Manifest, Model};
use super::segment::Segment;
use crate::{Error, cosine};

/// This many segments of one size class become one of the next, so a vector is copied only a few times.
const MERGE_FACTOR: usize = 8;
/// A segment is rewritten once more than one row in this many has a tombstone.
const ROWS_PER_TOMBSTONE: usize = 4;
/// Servers do not repeat an embedding exactly, but another model is nowhere near.
const SAME_MODEL_COSINE: f32 = 0.99;

pub(crate) struct Writer {
    dir: PathBuf,
    model: Model,
    segments: Vec<Segment>,
    /// Whether something on disk was thrown away, as another model's or as damaged.
    pub discarded: bool,
    _lock: Lock,
}

struct Lock(File);

impl Lock {
    fn take(dir: &Path) -> Result<Lock, Error> {
        let path = dir.join("writer.lock");
        let file =
            fs::create_dir_all(dir).and_then(|()| File::create(&path)).map_err(Error::io("create", &path))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(TryLockError::WouldBlock) => Err(Error::Locked { dir: dir.to_owned() }),
            Err(TryLockError::Error(error)) => Err(Error::io("lock", &path)(error)),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child process that is being started shares the descriptor.
        let _ = self.0.unlock();
    }
}

/// Gives `dir` the vectors of another store, by hard links, unless it has some. The next fill finds what differs.
pub fn seed(dir: &Path, other_dir: &Path) -> Result<(), Error> {
    let _lock = Lock::take(dir)?;
    let (None, Some(manifest)) = (Manifest::read(dir)?, Manifest::read(other_dir)?) else { return Ok(()) };
    for entry in &manifest.segments {
        let graph = entry.graph.map(|hash| (Kind::Graph, hash));
        for (kind, hash) in [(Kind::Vectors, entry.vectors)].into_iter().chain(graph) {
            fs::hard_link(kind.path(other_dir, hash), kind.path(dir, hash))
                .map_err(Error::io("link into", dir))?;
        }
    }
    manifest.write(dir)
}

impl Writer {
    /// Keeps what is intact and was made by `model`. The rest stays on disk until the first change.
    pub fn open(dir: &Path, model: Model) -> Result<Writer, Error> {
        let _lock = Lock::take(dir)?;
        let mut writer = Writer { dir: dir.to_owned(), model, segments: Vec::new(), discarded: false, _lock };
        match Manifest::read(dir) {
            Ok(Some(manifest)) if same_model(&manifest.model, &writer.model) => writer.adopt(manifest)?,
            Ok(Some(_)) | Err(Error::Damaged { .. }) => writer.discarded = true,
            Ok(None) => {}
            Err(error) => return Err(error),
        }
        Ok(writer)
    }

    fn adopt(&mut self, manifest: Manifest) -> Result<(), Error> {
        self.model = manifest.model;
        for entry in manifest.segments {
            match Segment::open(&self.dir, &entry) {
                Ok(mut segment) if segment.is_intact() => {
                    let graph = entry.graph.and_then(|hash| Graph::open(&self.dir, hash).ok());
                    segment.graph = graph.filter(Graph::is_intact);
                    self.discarded |= segment.graph.is_some() != entry.graph.is_some();
                    self.segments.push(segment);
                }
                Ok(_) | Err(Error::Damaged { .. }) => self.discarded = true,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub fn keys(&self) -> HashSet<u64> {
        self.segments.iter().flat_map(Segment::keys).collect()
    }

    pub fn graphs(&self) -> usize {
        self.segments.iter().filter(|segment| segment.graph.is_some()).count()
    }

    /// Puts a tombstone on every key outside `live`, and takes it off every key inside.
    pub fn set_tombstones(&mut self, live: &HashSet<u64>) {
        for segment in &mut self.segments {
            let dead = segment.keys().enumerate().filter(|(_, key)| !live.contains(key));
            segment.tombstones = dead.map(|(row, _)| row).collect();
        }
    }

    pub fn append(&mut self, vectors: &[(u64, Vec<f32>)]) -> Result<(), Error> {
        let Some((_, first)) = vectors.first() else { return Ok(()) };
        let expected = self.segments.first().map_or(first.len(), |segment| segment.dimensions);
        if let Some((_, odd)) = vectors.iter().find(|(_, vector)| vector.len() != expected) {
            return Err(Error::Dimensions { expected, found: odd.len() });
        }
        let stored: Vec<_> =
            vectors.iter().map(|(key, v)| (key.to_le_bytes(), cosine::coordinates(v))).collect();
        let rows: Vec<_> = stored.iter().map(|(key, vector)| (key, vector.as_slice())).collect();
        self.segments.push(Segment::create(&self.dir, &rows)?);
        while let Some(class) = self.crowded_size_class() {
            self.merge(|segment| size_class(segment) == Some(class))?;
        }
        self.publish()
    }

    fn crowded_size_class(&self) -> Option<u32> {
        let classes = || self.segments.iter().filter_map(size_class);
        classes().find(|&class| classes().filter(|&other| other == class).count() >= MERGE_FACTOR)
    }

    /// Rewrites the segments with too many tombstones. They lose their graphs.
    pub fn compact(&mut self) -> Result<(), Error> {
        self.merge(|segment| segment.tombstones.len() * ROWS_PER_TOMBSTONE > segment.rows)?;
        self.publish()
    }

    /// The number of live vectors that no graph covers.
    pub fn unlinked(&self) -> usize {
        self.segments.iter().filter(|segment| segment.graph.is_none()).map(Segment::live_count).sum()
    }

    /// Gathers the unlinked vectors in one segment and gives it a graph. False if `stop` cut that short.
    pub fn link(&mut self, stop: &CancellationToken) -> Result<bool, Error> {
        self.merge(|segment| segment.graph.is_none())?;
        self.publish()?;
        if let Some(segment) = self.segments.iter_mut().find(|segment| segment.graph.is_none()) {
            segment.graph = Graph::create(&self.dir, segment.vectors(), stop)?;
        }
        self.publish()?;
        Ok(self.unlinked() == 0)
    }

    /// Replaces the chosen segments by one that has their live rows.
    fn merge(&mut self, chosen: impl Fn(&Segment) -> bool) -> Result<(), Error> {
        let rows: Vec<_> = self.segments.iter().filter(|s| chosen(s)).flat_map(Segment::live_rows).collect();
        let merged = (!rows.is_empty()).then(|| Segment::create(&self.dir, &rows)).transpose()?;
        self.segments.retain(|segment| !chosen(segment));
        self.segments.extend(merged);
        Ok(())
    }

    fn publish(&self) -> Result<(), Error> {
        let segments = self.segments.iter().map(Segment::entry).collect();
        let manifest = Manifest { format: FORMAT, model: self.model.clone(), segments };
        if Manifest::read(&self.dir).ok().flatten().as_ref() != Some(&manifest) {
            manifest.write(&self.dir)?;
        }
        self.remove_unlisted_files(&manifest);
        Ok(())
    }

    /// Deletes what was merged away, or left by a writer that was killed. A failure is retried next time.
    fn remove_unlisted_files(&self, manifest: &Manifest) {
        let entries = || manifest.segments.iter();
        let vectors = entries().map(|entry| Kind::Vectors.path(&self.dir, entry.vectors));
        let graphs = entries().filter_map(|entry| Some(Kind::Graph.path(&self.dir, entry.graph?)));
        let listed: HashSet<_> = vectors.chain(graphs).collect();
        for path in fs::read_dir(&self.dir).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if files::is_data(&path) && !listed.contains(&path) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// `None` for a segment with a graph, which is too costly to merge.
fn size_class(segment: &Segment) -> Option<u32> {
    segment.graph.is_none().then(|| segment.rows.max(1).ilog(MERGE_FACTOR))
}

pub(crate) fn same_model(a: &Model, b: &Model) -> bool {
    let cosine = || cosine::between(&cosine::coordinates(&a.sample), &cosine::coordinates(&b.sample));
    a.id == b.id && a.sample.len() == b.sample.len() && (a.sample.is_empty() || cosine() >= SAME_MODEL_COSINE)
}
