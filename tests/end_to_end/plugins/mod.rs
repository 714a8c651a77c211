//! What a plugin's author does, with the real toolchains, and what a hostile plugin cannot.

mod check;
mod chunkers;
mod examples;
mod guide;
mod hostile;
mod projects;
mod wasi;
mod workshop;

use std::path::Path;

use serde_json::Value;

use crate::guests::{TOOLCHAIN, guest};
use crate::user::User;

/// A preset of a navigator, an analyst and a stage `guest`.
pub fn preset_text(component: &Path, keys: &str) -> String {
    let before = ["navigator", "analyst"].map(|name| format!("[[stage]]\ncomponent = '{name}'\n")).concat();
    format!("{before}[[stage]]\nname = 'guest'\ncomponent = {component:?}\n{keys}")
}

/// Writes that preset, and returns its path.
fn preset_with(user: &User, component: &Path, keys: &str) -> String {
    user.write("guest.toml", preset_text(component, keys))
}

/// The record of this stage in the last question's trace.
fn last_stage(user: &User, name: &str) -> Value {
    let trace = user.last_trace();
    trace["stages"].as_array().unwrap().iter().find(|stage| stage["name"] == name).unwrap().clone()
}
