//! The exports of a pack's component.
#![allow(unsafe_code, reason = "the generated bindings implement the canonical ABI")]

pub use inquest_contract::chunking::{Outline, SourceFile};
pub use inquest_contract::mapping::Facts;

wit_bindgen::generate!({
    path: "../../wit",
    world: "mapping-chunker",
    pub_export_macro: true,
    default_bindings_module: "inquest_chunker::bindings",
    with: {
        "inquest:plugin/chunking@1.1.0/source-file": inquest_contract::chunking::SourceFile,
        "inquest:plugin/chunking@1.1.0/chunk": inquest_contract::chunking::Chunk,
        "inquest:plugin/chunking@1.1.0/definition": inquest_contract::chunking::Definition,
        "inquest:plugin/chunking@1.1.0/reference": inquest_contract::chunking::Reference,
        "inquest:plugin/chunking@1.1.0/dependency": inquest_contract::chunking::Dependency,
        "inquest:plugin/chunking@1.1.0/outline": inquest_contract::chunking::Outline,
        "inquest:plugin/mapping@1.1.0/symbol": inquest_contract::mapping::Symbol,
        "inquest:plugin/mapping@1.1.0/term": inquest_contract::mapping::Term,
        "inquest:plugin/mapping@1.1.0/label": inquest_contract::mapping::Label,
        "inquest:plugin/mapping@1.1.0/facts": inquest_contract::mapping::Facts,
    },
});

/// Makes a crate the component of one of the [`packs`](crate::packs).
#[macro_export]
macro_rules! export_pack {
    ($pack:ident) => {
        use $crate::bindings::exports::inquest::plugin::{chunking, mapping};
        use $crate::bindings::{Facts, Outline, SourceFile};

        struct Chunker;

        impl chunking::Guest for Chunker {
            fn split(file: SourceFile) -> Result<Outline, String> {
                $crate::describe(&$crate::packs::$pack, &file).map(|(outline, _)| outline)
            }
        }

        impl mapping::Guest for Chunker {
            fn describe(file: SourceFile) -> Result<(Outline, Facts), String> {
                $crate::describe(&$crate::packs::$pack, &file)
            }
        }

        $crate::bindings::export!(Chunker);
    };
}
