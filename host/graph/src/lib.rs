//! The codebase-memory CLI, behind curated tools.
