//! "What happens when an order is placed?": the functions that matter, in the order that they run.

mod calls;
mod lines;
mod order;
mod steps;

pub use order::gather;
