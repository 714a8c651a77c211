//! What an import can turn out to name.

use crate::facts::Symbol;

pub enum Found {
    /// A file, or a module that is written inside one.
    Module(Symbol),
    /// A Python package that has no `__init__.py`.
    Folder(String),
    Namespace(String),
    Outside,
    /// It is the repository's own, but no indexed file is it.
    Missing,
}
