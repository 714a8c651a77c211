//! What a chunker is written with. `wit/chunker.wit` gives the rules for its outline.

pub use bindings::exports::inquest::plugin::chunking::{
    Chunk, Definition, Dependency, Outline, Reference, SourceFile,
};

/// Cuts a file into the pieces that Inquest searches and cites. It can reach nothing but the file.
pub trait Chunker {
    /// After an error, the built-in chunker cuts the file.
    fn split(file: &SourceFile) -> Result<Outline, String>;
}

impl From<Vec<Chunk>> for Outline {
    /// An outline with no definitions, references or imports.
    fn from(chunks: Vec<Chunk>) -> Self {
        Self { chunks, definitions: Vec::new(), references: Vec::new(), imports: Vec::new() }
    }
}

/// Makes a [`Chunker`] the export of this component.
#[macro_export]
macro_rules! export_chunker {
    ($chunker:ty) => {
        #[allow(unsafe_code)]
        const _: () = {
            struct Cutter;

            impl $crate::chunker::bindings::exports::inquest::plugin::chunking::Guest for Cutter {
                fn split(file: $crate::chunker::SourceFile) -> Result<$crate::chunker::Outline, String> {
                    <$chunker as $crate::chunker::Chunker>::split(&file)
                }
            }

            #[cfg(not(target_family = "wasm"))]
            let _ = Cutter;
            #[cfg(target_family = "wasm")]
    $crate::chunker::bindings::export_chunking!(Cutter with_types_in $crate::chunker::bindings);
        };
    };
}

#[doc(hidden)]
#[allow(unsafe_code, reason = "generated bindings")]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "chunker",
        additional_derives: [PartialEq],
        pub_export_macro: true,
        export_macro_name: "export_chunking",
    });
}
