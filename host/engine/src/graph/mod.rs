//! The code graph's outside program, for front ends and agents.

mod calls;
mod locate;
mod relations;
mod reply;

pub use calls::CodeGraph;
pub(crate) use relations::QuestionGraph;
