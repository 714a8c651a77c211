//! What the file system says about a file that the walk found.

use std::fs::Metadata;
use std::time::{Duration, UNIX_EPOCH};

use inquest_search::store::manifest::Stamp;

use super::skip::Skip;

pub struct Found {
    /// Relative to the root, with `/` between the parts.
    pub path: String,
    /// Absent if the file changed so lately that another change could leave the stamp the same.
    pub stamp: Option<Stamp>,
    pub size: u64,
    /// Why it is not a file to read, whatever its name and content.
    pub skip: Option<Skip>,
}

/// A file's stamp, unless it changed within one tick of the clock before the walk `started`.
pub fn settled_stamp(metadata: &Metadata, started: Duration) -> Option<Stamp> {
    let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    // Unlike the time of modification, the time of change cannot be set back by a tool.
    #[cfg(unix)]
    let (changed, inode) = {
        use std::os::unix::fs::MetadataExt;
        (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
    };
    #[cfg(not(unix))]
    let (changed, inode) = (modified, 0);

    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2100 } else { 30 });
    let parts = [metadata.len(), inode, modified.as_nanos() as u64, changed.as_nanos() as u64];
    (changed + tick < started)
        .then(|| Stamp(xxhash_rust::xxh3::xxh3_64(parts.map(u64::to_le_bytes).as_flattened())))
}
