//! A preset: which stages answer a question, in what order, and what each may do.

mod checked;
mod file;
mod order;
mod refusal;
mod stage;
#[cfg(test)]
mod tests;

pub use checked::{Formula, GraphTable, Loop, Preset};
pub use refusal::Refusal;
pub use stage::{Component, Limits, Model, Role, Stage, View};

/// The names and texts of the presets that come with Inquest.
pub const BUILT_IN: [(&str, &str); 5] = [
    ("offline", include_str!("../../presets/offline.toml")),
    ("standard", include_str!("../../presets/standard.toml")),
    ("classic", include_str!("../../presets/classic.toml")),
    ("fast", include_str!("../../presets/fast.toml")),
    ("graph", include_str!("../../presets/graph.toml")),
];
