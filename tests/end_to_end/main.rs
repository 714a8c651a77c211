//! Tests of the real binary, each with a home and a repository of its own.

mod answers;
mod bad_input;
mod certificates;
mod docs;
mod edge;
mod evaluation;
mod failures;
mod faults;
mod formats;
mod graph;
mod guests;
mod hosts;
mod indexing;
mod install;
mod model;
mod offline;
mod plugins;
mod presets;
mod real_world;
mod released;
mod sandbox;
mod server;
mod shop;
mod traces;
mod user;
mod vectors;
