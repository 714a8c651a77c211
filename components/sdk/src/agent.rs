//! The trait that an agent implements, and the macro that exports it.

use crate::{CaseFile, Contribution, Host};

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
