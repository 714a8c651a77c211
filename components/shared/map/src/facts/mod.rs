//! The facts of one file: checking them, finding one's way in them, and the keys that they are stored under.

mod by_name;
mod check;
mod file;
pub mod key;
mod words;

pub use by_name::from_outline;
pub use check::check;
pub use file::{File, Symbol, Term, folder_of, join};
pub use key::{keys, name_in_key};
pub use words::{Form, Kind, Role};
