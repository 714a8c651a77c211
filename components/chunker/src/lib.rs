//! Cuts a source file into chunks that follow its definitions, and reports its facts for the map.
//!
//! `file` is the place to start. It parses a file once, and reads the tree twice:
//! - `walk` follows the tables in `languages` and leaves `findings`. `layout` turns those into chunks,
//!   and `cut` divides the ones that are too long.
//! - `facts` follows the files in `rules/`.
//!
//! The components are the crates in `packs/`, each of which holds a few of the grammars.

#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod bindings;
mod component;
mod cut;
mod doc;
mod facts;
mod file;
mod findings;
mod from_facts;
mod grammar;
mod item;
mod languages;
mod layout;
mod leads;
mod lines;
mod loaded;
mod prose;
mod sketch;
mod walk;

pub use file::describe;
pub use languages::packs;
