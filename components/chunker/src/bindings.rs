//! The exports of the component.
#![allow(unsafe_code, reason = "the generated bindings implement the canonical ABI")]

use inquest_contract::chunking::{Outline, SourceFile};
use inquest_contract::mapping::Facts;

use crate::file;

wit_bindgen::generate!({
    path: "../../wit",
    world: "mapping-chunker",
    with: {
        "inquest:plugin/chunking@1.0.0/source-file": inquest_contract::chunking::SourceFile,
        "inquest:plugin/chunking@1.0.0/chunk": inquest_contract::chunking::Chunk,
        "inquest:plugin/chunking@1.0.0/definition": inquest_contract::chunking::Definition,
        "inquest:plugin/chunking@1.0.0/reference": inquest_contract::chunking::Reference,
        "inquest:plugin/chunking@1.0.0/dependency": inquest_contract::chunking::Dependency,
        "inquest:plugin/chunking@1.0.0/outline": inquest_contract::chunking::Outline,
        "inquest:plugin/mapping@1.0.0/symbol": inquest_contract::mapping::Symbol,
        "inquest:plugin/mapping@1.0.0/term": inquest_contract::mapping::Term,
        "inquest:plugin/mapping@1.0.0/label": inquest_contract::mapping::Label,
        "inquest:plugin/mapping@1.0.0/facts": inquest_contract::mapping::Facts,
    },
});

struct Chunker;

impl exports::inquest::plugin::chunking::Guest for Chunker {
    fn split(source: SourceFile) -> Result<Outline, String> {
        file::split(&source)
    }
}

impl exports::inquest::plugin::mapping::Guest for Chunker {
    fn describe(source: SourceFile) -> Result<(Outline, Facts), String> {
        file::describe(&source)
    }
}

export!(Chunker);
