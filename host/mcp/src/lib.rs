//! Inquest as an MCP server: its own tools, and the code graph's when that program is there.

mod catalogue;
mod progress;
mod server;
mod text;
mod tools;

pub use server::Server;
