//! The questions that the map answers.

mod by_name;
mod implementers;
mod labels;
mod link;
mod map;
mod reach;
mod routes;
mod sites;
mod target;

pub use by_name::Query;
pub use map::Map;
pub use target::{Candidates, Target};
