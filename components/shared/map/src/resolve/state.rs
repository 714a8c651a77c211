//! What the resolver remembers during a query, and the limits on its work.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;

use inquest_contract::mapping::TermId;
use rustc_hash::FxHashMap;

use super::value::{Meaning, Value};
use crate::facts::Symbol;
use crate::files::Files;
use crate::modules::{Crates, GoModules, Packages};
use crate::source::{FileId, Source};

/// What lies deeper than this, or takes more steps than this for one name, is unknown.
const MAX_DEPTH: u32 = 120;
const MAX_STEPS: u32 = 50_000;

pub type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub struct Resolver<'s> {
    pub files: Files<'s>,
    pub(super) values: Memo<(FileId, TermId), Value>,
    pub(super) meanings: Memo<(FileId, TermId), Rc<[Meaning]>>,
    pub(super) extensions: Memo<Symbol, Rc<[Symbol]>>,
    pub(super) namespaces: Memo<String, Rc<[Symbol]>>,
    pub(super) crates: OnceCell<Crates>,
    pub(super) go_modules: OnceCell<GoModules>,
    pub(super) packages: Packages,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How often a limit has been reached.
    cuts: Cell<u32>,
}

impl<'s> Resolver<'s> {
    pub fn new(source: &'s dyn Source) -> Self {
        Self {
            files: Files::new(source),
            values: Memo::default(),
            meanings: Memo::default(),
            extensions: Memo::default(),
            namespaces: Memo::default(),
            crates: OnceCell::new(),
            go_modules: OnceCell::new(),
            packages: Packages::default(),
            depth: Cell::new(0),
            steps: Cell::new(0),
            cuts: Cell::new(0),
        }
    }

    /// Does work that may recurse, unless a limit has been reached.
    pub(super) fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let depth = self.depth.get();
        self.steps.set(if depth == 0 { 0 } else { self.steps.get().saturating_add(1) });
        if depth == MAX_DEPTH || self.steps.get() > MAX_STEPS {
            self.cuts.set(self.cuts.get().wrapping_add(1));
            return None;
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        Some(result)
    }

    /// Works something out once. What turns out to depend on itself gets `meanwhile`.
    pub(super) fn once<K: Hash + Eq + Clone, V: Clone>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        meanwhile: V,
        work: impl FnOnce() -> V,
    ) -> V {
        if let Some(known) = memo.borrow().get(&key) {
            return known.clone();
        }
        memo.borrow_mut().insert(key.clone(), meanwhile.clone());
        let cuts = self.cuts.get();
        let result = self.deeper(work).unwrap_or(meanwhile);
        // What was cut short may be worked out in full when it is reached by a shorter way.
        if self.cuts.get() == cuts {
            memo.borrow_mut().insert(key, result.clone());
        } else {
            memo.borrow_mut().remove(&key);
        }
        result
    }
}
