//! The code graph and MCP.
