//! What an Inquest agent is written with.
