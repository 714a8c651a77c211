//! The generated side of an agent's export. The functions that it imports are in `inquest_contract`.
#![allow(unsafe_code, reason = "generated bindings")]

wit_bindgen::generate!({
    path: "../../wit",
    inline: "
        package inquest:sdk;
        world exporter {
            export inquest:plugin/agent@1.1.0;
        }
    ",
    world: "inquest:sdk/exporter",
    generate_all,
    with: { "inquest:plugin/types@1.1.0": inquest_contract::types },
    pub_export_macro: true,
});
