//! The generated imports: the agents, the broker's controls and the bundled presets.

wit_bindgen::generate!({
    path: ["../../../wit", "wit"],
    world: "inquest:edge/edge",
    with: { "inquest:plugin/types@1.1.0": inquest_pipeline::types },
});
