//! Tests of the crate's public API, against stand-in servers and a tiny model.

mod damage;
mod endpoint;
mod fill;
mod fixture;
mod graph;
mod hub;
mod in_process;
mod sharing;
