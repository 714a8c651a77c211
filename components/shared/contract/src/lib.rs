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
            "inquest:plugin/conversation@1.1.0/said": [#[derive(Default)]],
            "inquest:plugin/conversation@1.1.0/dialogue": [#[derive(Default)]],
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
        Authorship, Bounds, Change, ChangeList, Event, Extent, Finding, LineVersion, Patch, Person, Story,
        Ticket,
    };
}

/// What the `map` capability takes and returns.
pub mod map {
    pub use crate::bindings::inquest::plugin::map::{Definition, Edge, Listing, Part, Request};
}

/// What the `conversation` capability takes and returns.
pub mod conversation {
    pub use crate::bindings::inquest::plugin::conversation::{Dialogue, Round, Said, Tool, ToolCall};
}

pub use bindings::inquest::plugin::search::{Matches, Pattern, Span};

impl types::Analysis {
    /// Starts the heading of a claim that the built-in analyst picked by rule, to back up those of a small model.
    pub const BACK_UP: &str = "No model: ";

    /// The claims that are no back-up, each with its number.
    pub fn own_claims(&self) -> impl Iterator<Item = (u32, &types::Claim)> {
        let is_back_up =
            |claim: &types::Claim| claim.heading.as_ref().is_some_and(|it| it.starts_with(Self::BACK_UP));
        (1..).zip(&self.claims).filter(move |(_, claim)| !is_back_up(claim))
    }
}

impl types::Findings {
    /// The reason of what a navigator's model chose to keep.
    pub const KEPT: &str = "kept";
    /// That of something which it kept, and which was listed or counted and is on no line.
    pub const COUNTED: &str = "counted";
    /// That of the mark which says that it has explored.
    pub const EXPLORED: &str = "explored";

    pub fn is_explored(&self) -> bool {
        self.selections.iter().any(|selection| selection.reason == Self::EXPLORED)
    }

    pub fn has_counts(&self) -> bool {
        self.selections.iter().any(|selection| selection.reason == Self::COUNTED)
    }

    /// What the model kept if it has explored, and otherwise all the selections.
    pub fn handed_on(&self) -> Vec<&types::Selection> {
        let is_explored = self.is_explored();
        self.selections.iter().filter(|selection| !is_explored || selection.reason == Self::KEPT).collect()
    }
}
