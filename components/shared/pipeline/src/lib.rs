//! Presets, stage order, views, citation checks and confidence.
//!
//! Nothing here does I/O or reads a clock, so the same code can drive a question in the native
//! host and inside a WebAssembly composition. A driver asks [`Run`] for the next [`Task`], runs
//! its component with a [`Broker`] in front of every capability, and reports what came back.

mod broker;
pub mod capability;
mod case;
pub mod citation;
pub mod confidence;
pub mod edge;
mod ledger;
mod lists;
pub mod markdown;
mod markers;
mod named_enum;
pub mod preset;
pub mod reply;
pub mod request;
mod run;
pub mod spelling;
mod survey;
pub mod trace;
mod view;

pub use broker::{Broker, Permit, Stop};
pub use inquest_contract::{Matches, Pattern, Span, chunking, conversation, history, map, mapping, types};
pub use ledger::{DIFF, Ledger};
pub use preset::Preset;
pub use run::{Finished, Run, Task};
pub use survey::{RankedFile, Survey, Unsearched, search_text, subject};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 2_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
