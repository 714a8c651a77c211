//! Clones repositories and finds the commits that explain their code.
