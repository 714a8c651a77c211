//! Finds what an import names, by each language's own rules and manifests.

mod found;
mod go;
mod javascript;
mod paths;
mod python;
mod rust;

pub use found::Found;
pub use go::GoModules;
pub use javascript::Packages;
pub use paths::find as find_by_path;
pub use python::{find as find_python, submodule as python_submodule};
pub use rust::Crates;
