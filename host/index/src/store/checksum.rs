//! Checks a segment against its checksum, and remembers for a while that a large one passed.
//!
//! Reading all of a large index would be a third of a search. Anything that writes to a segment changes its
//! stamp, and is noticed at once. A disk that goes bad silently is noticed when the note runs out.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::files::found::settled_stamp;

/// Of the note beside a segment.
pub const EXTENSION: &str = "checked";
const LARGE: usize = 4 << 20;
const TRUSTED_FOR: Duration = Duration::from_secs(600);

/// `bytes` are the file at `path`, mapped.
pub fn matches(path: &Path, bytes: &[u8], checksum: u64) -> bool {
    let (note, now) = (path.with_extension(EXTENSION), SystemTime::now().duration_since(UNIX_EPOCH));
    let about = path.metadata().ok().filter(|_| bytes.len() >= LARGE);
    let stamp = about.and_then(|about| postcard::to_stdvec(&settled_stamp(&about, now.ok()?)?).ok());
    let is_recent = || note.metadata().ok()?.modified().ok()?.elapsed().ok().map(|age| age < TRUSTED_FOR);
    if stamp.is_some() && is_recent() == Some(true) && fs::read(&note).ok() == stamp {
        return true;
    }
    // Reading through the mapping would leave all of a large index in this process's resident memory.
    let streamed = (bytes.len() >= LARGE).then(|| hash_of_file(path).ok()).flatten();
    let whole = streamed.unwrap_or_else(|| xxh3_64(bytes)) == checksum;
    if let Some(stamp) = stamp.filter(|_| whole) {
        // A note that is missing or torn only means another check.
        fs::write(note, stamp).ok();
    }
    whole
}

fn hash_of_file(path: &Path) -> io::Result<u64> {
    let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
    let mut hash = Xxh3::new();
    while let part @ [_, ..] = file.fill_buf()? {
        hash.update(part);
        let length = part.len();
        file.consume(length);
    }
    Ok(hash.digest())
}

#[test]
fn a_large_file_is_read_again_once_it_is_written_to_or_its_note_is_old() {
    let folder = tempfile::tempdir().unwrap();
    let (path, note) = (folder.path().join("a.segment"), folder.path().join("a.checked"));
    let (whole, damaged) = (vec![1; LARGE], vec![2; LARGE]);
    let checksum = xxh3_64(&whole);
    fs::write(&path, &whole).unwrap();
    // A file that has only just been written has no stamp.
    for _ in 0..100 {
        assert!(matches(&path, &whole, checksum));
        std::thread::sleep(Duration::from_millis(if note.exists() { 0 } else { 50 }));
    }
    assert!(matches(&path, &whole, !checksum), "the bytes are not read");

    let date = |time| fs::File::options().write(true).open(&note).unwrap().set_modified(time).unwrap();
    date(SystemTime::now() - TRUSTED_FOR);
    assert!(!matches(&path, &whole, !checksum));
    date(SystemTime::now());
    fs::write(&path, &damaged).unwrap();
    assert!(!matches(&path, &damaged, checksum));
}
