//! The MCP tools that are Inquest's own: what each takes, and its reply as text.

mod catalogue;
pub mod text;

pub use catalogue::{Action, INSTRUCTIONS, OWN_TOOLS, OwnTool, read_request, search_request};
