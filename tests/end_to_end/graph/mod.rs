//! The code graph and the MCP server, against stand-ins for `codebase-memory-mcp`.

mod agents;
mod calls;
mod client;
mod mcp;
mod processes;
mod recordings;
mod remote;
mod stand_in;
