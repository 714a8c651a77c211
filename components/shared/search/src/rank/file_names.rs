//! Gives the part of a file's name that sets it apart from the others.

use rustc_hash::FxHashMap;

use crate::files::module_stem;
use crate::snapshot::FileId;
use crate::store::schema::Field;
use crate::{Error, Purpose, Snapshot};

/// A word that is in the paths of one source file in this many, and of a fair number, is the project's own name.
const ONE_IN: usize = 3;
const FEWEST_FILES: usize = 12;

/// Each file's name without such words: `tax` for `shop-tax.js`, and nothing for `shop/__init__.py`.
pub fn telling_names(
    snapshot: &Snapshot,
    files: impl Iterator<Item = FileId>,
) -> Result<FxHashMap<FileId, String>, Error> {
    let is_source = |file: FileId| snapshot.files()[file].purpose == Purpose::Source;
    let many = FEWEST_FILES.max((0..snapshot.file_count()).filter(|file| is_source(*file)).count() / ONE_IN);
    let mut counts = FxHashMap::<String, usize>::default();
    let mut names = FxHashMap::default();
    for file in files {
        let mut words = Vec::new();
        inquest_words::words(module_stem(&snapshot.files()[file].path), |word| words.push(word));
        let mut telling = Vec::new();
        for word in words.into_iter().filter(|word| !word.compound) {
            let term = inquest_words::term(word);
            if !counts.contains_key(&term) {
                let mut count = 0;
                for field in [Field::Stem, Field::Folder] {
                    snapshot.postings(field, &term, |chunk, _| {
                        count += usize::from(is_source(snapshot.file_of(chunk)))
                    })?;
                }
                counts.insert(term.clone(), count);
            }
            telling.extend((counts[&term] < many).then_some(word.text));
        }
        names.insert(file, telling.join(" "));
    }
    Ok(names)
}
