//! The generated side of the `plugin` world.
#![allow(unsafe_code, reason = "generated bindings")]

wit_bindgen::generate!({
    path: "../../wit",
    world: "plugin",
    with: { "inquest:plugin/types@1.0.0": inquest_contract::types },
    pub_export_macro: true,
});
