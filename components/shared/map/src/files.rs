//! Reads each file of a [`Source`] at most once, and keeps the first error for the end of the query.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::facts::File;
use crate::source::{FileId, Source};

pub struct Files<'s> {
    pub source: &'s dyn Source,
    read: RefCell<FxHashMap<FileId, Rc<File>>>,
    by_key: RefCell<FxHashMap<String, Rc<[FileId]>>>,
    by_file_name: OnceCell<FxHashMap<&'s str, Vec<FileId>>>,
    error: OnceCell<String>,
}

impl<'s> Files<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self {
            source,
            read: RefCell::default(),
            by_key: RefCell::default(),
            by_file_name: OnceCell::new(),
            error: OnceCell::new(),
        }
    }

    pub fn get(&self, id: FileId) -> Rc<File> {
        let mut read = self.read.borrow_mut();
        let file = read.entry(id).or_insert_with(|| {
            let facts = self.or_nothing(self.source.facts(id));
            File::new(id, self.source.path(id), self.source.language(id), facts)
        });
        file.clone()
    }

    pub fn text(&self, id: FileId) -> String {
        self.or_nothing(self.source.text(id))
    }

    pub fn ids_with(&self, key: String) -> Rc<[FileId]> {
        let mut by_key = self.by_key.borrow_mut();
        by_key
            .entry(key)
            .or_insert_with_key(|key| self.or_nothing(self.source.files_with(key)).into())
            .clone()
    }

    pub fn with(&self, key: String) -> Vec<Rc<File>> {
        self.ids_with(key).iter().map(|&id| self.get(id)).collect()
    }

    pub fn at(&self, path: &str) -> Option<FileId> {
        self.first_from(path).filter(|&id| self.source.path(id) == path)
    }

    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.first_from(&prefix).is_some_and(|id| self.source.path(id).starts_with(&prefix))
    }

    /// The files with this name, in any folder.
    pub fn named(&self, name: &str) -> &[FileId] {
        let by_name = self.by_file_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for id in 0..self.source.file_count() {
                by_name
                    .entry(self.source.path(id).rsplit('/').next().unwrap_or_default())
                    .or_default()
                    .push(id);
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// An answer stands only if everything that it needed could be read.
    pub fn unless_failed<T>(&self, answer: T) -> Result<T, String> {
        self.error.get().cloned().map_or(Ok(answer), Err)
    }

    fn or_nothing<T: Default>(&self, result: Result<T, String>) -> T {
        result.unwrap_or_else(|error| {
            self.error.get_or_init(|| error);
            T::default()
        })
    }

    /// The first file whose path does not come before this one.
    fn first_from(&self, path: &str) -> Option<FileId> {
        let mut range = 0..self.source.file_count();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if self.source.path(middle) < path { middle + 1..range.end } else { range.start..middle };
        }
        (range.start < self.source.file_count()).then_some(range.start)
    }
}

/// How many folders two paths start with in common.
pub fn closeness(a: &str, b: &str) -> usize {
    a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count()
}

/// A folder, and each one above it up to the root, which is empty.
pub fn folders_upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| crate::facts::folder_of(folder))
    })
}
