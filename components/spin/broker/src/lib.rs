//! Serves the agents of a Spin edge their capabilities, and holds the evidence, the budgets and the keys.
//!
//! A callee cannot call back into its caller, so this is a component apart from the edge that drives it.
#![allow(unsafe_code, reason = "generated bindings")]

mod ambient;
mod capability;
mod services;
mod stage;

wit_bindgen::generate!({
    path: ["../../../wit", "../edge/wit"],
    world: "inquest:edge/broker",
    with: { "inquest:plugin/types@1.0.0": inquest_pipeline::types },
    generate_all,
});

struct Exported;

export!(Exported);
