//! Tests of the index through its public interface, on small repositories made for each.

mod files;
mod freshness;
mod kept_open;
mod ranking;
mod repository;
mod storage;
mod symbols;
mod toy_chunker;
mod walking;
