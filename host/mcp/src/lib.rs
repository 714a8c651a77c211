//! Inquest as an MCP server.
