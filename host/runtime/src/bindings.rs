//! wasmtime's side of `wit/`, and conversions between its types and those of `inquest_contract`.

#[allow(unsafe_code, reason = "generated bindings")]
pub(crate) mod plugin {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "plugin",
        imports: { default: async | trappable },
        exports: { default: async },
    });
}

#[allow(unsafe_code, reason = "generated bindings")]
pub(crate) mod chunker {
    wasmtime::component::bindgen!({ path: "../../wit", world: "mapping-chunker" });
}

include!(concat!(env!("OUT_DIR"), "/conversions.rs"));
