//! Answers the commonest `codebase_` tools from Inquest's own map, on a machine that lacks the graph's program.
//! The replies have the program's shapes.

mod architecture;
mod arguments;
mod changes;
mod project;
mod search;
mod tools;
mod trace;

pub use tools::{answer_from_map, is_answered_by_map, projects_from_map};
