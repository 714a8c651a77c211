//! Joins the index, the runtime and the store into index, search and ask.
