//! Repositories, conversations and traces in a database.
