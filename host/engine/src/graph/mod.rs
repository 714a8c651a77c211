//! The code graph's outside program, for front ends and agents.

mod calls;
mod from_map;
mod locate;
mod relations;
mod reply;

pub use calls::CodeGraph;
pub use from_map::{answer_from_map, is_answered_by_map, projects_from_map};
pub(crate) use relations::QuestionGraph;
