//! The code graph and the MCP server, against stand-ins for `codebase-memory-mcp`.

pub mod agents;
mod calls;
pub mod client;
mod later_release;
mod mcp;
mod processes;
mod recordings;
mod remote;
pub mod stand_in;
