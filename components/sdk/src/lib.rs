//! What an Inquest agent is written with. The built-in agents use nothing else.
//!
//! ```ignore
//! use inquest_sdk::{Agent, CaseFile, Contribution, Critique, Host};
//!
//! struct Lenient;
//!
//! impl Agent for Lenient {
//!     fn run(case: &CaseFile, _: &impl Host) -> Result<Contribution, String> {
//!         let summary = format!("{} pieces of evidence will do.", case.evidence.len());
//!         Ok(Contribution::Critique(Critique { summary, ..Critique::default() }))
//!     }
//! }
//!
//! inquest_sdk::export_agent!(Lenient);
//! ```

mod case;
pub mod chunker;
#[cfg(not(target_family = "wasm"))]
mod fake;
mod host;
mod model;
pub mod schema;
pub mod words;

pub use case::{Case, Intent, short_name};
#[cfg(not(target_family = "wasm"))]
pub use fake::FakeHost;
pub use host::{Host, Sandbox};
pub use inquest_contract::types::*;
pub use inquest_question::{Kind as QuestionKind, Reading};
pub use model::{Ask, Pack, clip, estimate_tokens, listed_path};
pub use {serde, serde_json};

/// One stage of answering a question. It keeps no state between calls.
pub trait Agent {
    /// An error fails the stage: the question goes on without it and is marked as degraded.
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String>;
}

/// Makes an [`Agent`] the export of this component.
#[macro_export]
macro_rules! export_agent {
    ($agent:ty) => {
        #[allow(unsafe_code)]
        const _: () = {
            struct Exported;

            impl $crate::bindings::exports::inquest::plugin::agent::Guest for Exported {
                fn run(case: $crate::CaseFile) -> Result<$crate::Contribution, String> {
                    $crate::Sandbox::report_panics();
                    <$agent as $crate::Agent>::run(&case, &$crate::Sandbox)
                }
            }

            // A native build, for unit tests and lints, has nothing to export to.
            #[cfg(not(target_family = "wasm"))]
            let _ = Exported;
            #[cfg(target_family = "wasm")]
    $crate::bindings::export!(Exported with_types_in $crate::bindings);
        };
    };
}

#[doc(hidden)]
#[allow(unsafe_code, reason = "generated bindings")]
pub mod bindings {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "plugin",
        with: { "inquest:plugin/types@1.0.0": inquest_contract::types },
        pub_export_macro: true,
    });
}
