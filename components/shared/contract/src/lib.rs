//! The records of `wit/` as Rust types, for guests and for the host.
//!
//! They are generated, so `wit/` stays the one place that defines them. Their serde form is
//! part of the stored trace.

#[allow(unsafe_code, reason = "generated bindings")]
mod bindings {
    wit_bindgen::generate!({
        path: "../../../wit",
        inline: "
            package inquest:contract;
            world records {
                include inquest:plugin/capabilities@1.1.0;
                import inquest:plugin/chunking@1.1.0;
                import inquest:plugin/mapping@1.1.0;
            }
        ",
        world: "inquest:contract/records",
        generate_all,
        generate_unused_types: true,
        additional_derives: [PartialEq, serde::Serialize, serde::Deserialize],
        additional_type_attributes: {
            "inquest:plugin/types@1.1.0/challenge-kind": [#[serde(rename_all = "snake_case")]],
            "inquest:plugin/types@1.1.0/severity": [#[serde(rename_all = "snake_case")]],
            "inquest:plugin/types@1.1.0/contribution": [#[serde(rename_all = "snake_case")]],
            "inquest:plugin/types@1.1.0/model-error": [#[serde(rename_all = "snake_case")]],
            "inquest:plugin/types@1.1.0/log-level": [#[serde(rename_all = "snake_case")]],
            "inquest:plugin/types@1.1.0/setting-value": [#[serde(untagged)]],
            "inquest:plugin/types@1.1.0/findings": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/analysis": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/critique": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/synthesis": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/stage": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/case-file": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/evidence": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/commit": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/query": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/provenance": [#[derive(Default)]],
            "inquest:plugin/types@1.1.0/relations": [#[derive(Default)]],
            "inquest:plugin/chunking@1.1.0/outline": [#[derive(Default)]],
            "inquest:plugin/history@1.1.0/story": [#[derive(Default)]],
            "inquest:plugin/history@1.1.0/change-list": [#[derive(Default)]],
            "inquest:plugin/history@1.1.0/authorship": [#[derive(Default)]],
            "inquest:plugin/history@1.1.0/finding": [#[derive(Default)]],
            "inquest:plugin/map@1.1.0/request": [#[derive(Default)]],
            "inquest:plugin/map@1.1.0/listing": [#[derive(Default)]],
            "inquest:plugin/mapping@1.1.0/facts": [#[derive(Default)]],
        },
    });
}

/// Each interface of `wit/` as a module: its types and, for a guest, the functions that it may import.
pub use bindings::inquest::plugin as interfaces;
/// What agents read and write.
pub use bindings::inquest::plugin::types;

/// What a chunker reads and writes.
pub mod chunking {
    pub use crate::bindings::inquest::plugin::chunking::{
        Chunk, Definition, Dependency, Outline, Reference, SourceFile,
    };

    /// Why the host got no outline from a chunker.
    #[derive(Debug, PartialEq)]
    pub enum ChunkerError {
        /// It cannot cut this file, and would fail on it again.
        OnFile(String),
        /// The machine could not run it, as for lack of memory. That says nothing about the file.
        CannotRun(String),
    }

    impl std::fmt::Display for ChunkerError {
        fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            let (Self::OnFile(reason) | Self::CannotRun(reason)) = self;
            formatter.write_str(reason)
        }
    }
}

/// What a chunker reports for the map.
pub mod mapping {
    pub use crate::bindings::inquest::plugin::mapping::{Facts, Label, Symbol, SymbolId, Term, TermId, Word};
}

/// What the `history` capability takes and returns.
pub mod history {
    pub use crate::bindings::inquest::plugin::history::{
        Authorship, Bounds, Change, ChangeList, Event, Extent, Finding, LineVersion, Person, Story, Ticket,
    };
}

/// What the `map` capability takes and returns.
pub mod map {
    pub use crate::bindings::inquest::plugin::map::{Definition, Edge, Listing, Part, Request};
}

pub use bindings::inquest::plugin::search::Span;
