//! Finds the files that an import means.
//!
//! Nearly every language names a module after its path, so one rule serves them all: the file
//! whose path ends most like the import, compared without case, `_` or `-`.

mod modules;
mod names;
mod resolve;

pub use modules::{Modules, module_name, module_path};
pub use names::module_names;
