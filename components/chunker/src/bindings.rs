//! The types generated from the WIT contract, and the export of the component.
#![allow(unsafe_code, reason = "the generated bindings implement the canonical ABI")]

wit_bindgen::generate!({ path: "../../wit", world: "chunker" });

#[cfg(target_family = "wasm")]
struct Chunker;

#[cfg(target_family = "wasm")]
impl exports::inquest::plugin::chunking::Guest for Chunker {
    fn split(file: crate::SourceFile) -> Result<crate::Outline, String> {
        crate::split(&file)
    }
}

#[cfg(target_family = "wasm")]
export!(Chunker);
