//! Serves the agents of a Spin edge their capabilities, and holds the evidence, the budgets and the keys.
//!
//! A callee cannot call back into its caller, so this is a component apart from the edge that drives it.

mod ambient;
mod bindings;
mod capability;
mod services;
mod stage;
