//! Walks, decodes, indexes and ranks a repository's files.
