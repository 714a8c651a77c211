//! The generated imports: the agents, the broker's controls and the presets, and the source of its repositories.

wit_bindgen::generate!({
    path: ["../../../wit", "wit"],
    world: "inquest:edge/edge",
    with: { "inquest:plugin/types@1.1.0": inquest_pipeline::types },
});

pub const SOURCE: inquest_spin::Source =
    inquest_spin::Source { call: inquest::edge::source::call, deadline: u64::MAX };
