//! A history in one file that is read by ranges, for where there is no git. `host/history` writes it.

mod items;
mod revisions;
mod source;
mod table;
mod versions;

pub use items::{About, Item, SymbolsByFile};
pub use source::Archive;
pub use table::{Packed, RandomAccess, TableWriter};
pub use versions::Block;
