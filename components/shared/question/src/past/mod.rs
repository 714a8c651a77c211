//! Reads what a question says about the past: which part of the history it means, and what it wants to know of it.

mod extent;
mod reading;

pub use extent::LATEST_RELEASE;
pub use reading::{Lines, Past, UNDER_REVIEW};
