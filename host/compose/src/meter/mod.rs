//! Puts a plugin's limits on CPU and memory into its own code, since Spin has none for one part of a component.

mod allowance;
mod code;
mod component;
mod module;

pub use allowance::Allowance;
pub use component::metered;
