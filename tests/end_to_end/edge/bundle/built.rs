//! Builds a bundle, and compares its replies with a host's.

use std::sync::OnceLock;

use serde_json::Value;

use crate::edge::spin::{Application, KeyValues, Replica};
use crate::user::User;

/// Every bundle of the built-in presets has the same component, which takes long to compile.
static COMPILED: OnceLock<Application> = OnceLock::new();

/// Writes the application to `out` in the user's folder, and returns what the build printed.
pub fn build(user: &User, flags: &[&str]) -> String {
    user.text(&[&["edge", "build", "--out", user.path("out").to_str().unwrap()], flags].concat())
}

/// Runs what was last built. Anyone may call it.
pub fn up(user: &User, variables: &[(&str, &str)]) -> Replica {
    let manifest = user.path("out/spin.toml");
    let compiled = COMPILED.get_or_init(|| Application::load(&manifest, &user.path("out")));
    compiled.with_manifest(&manifest).up(&[&[("public", "true")], variables].concat(), &KeyValues::default())
}

/// Where two replies first differ, but for their ids. The last digits of a score depend on the platform's `exp`.
pub fn difference(bundle: &Value, host: &Value) -> Option<String> {
    match (bundle, host) {
        (Value::Object(ours), Value::Object(theirs)) if ours.keys().eq(theirs.keys()) => {
            let mut compared =
                ours.iter().filter(|(key, _)| !matches!(key.as_str(), "trace_id" | "session_id"));
            compared.find_map(|(key, value)| Some(format!(".{key}{}", difference(value, &theirs[key])?)))
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => (0..ours.len())
            .find_map(|place| Some(format!("[{place}]{}", difference(&ours[place], &theirs[place])?))),
        (Value::Number(ours), Value::Number(theirs)) if (ours.as_f64()? - theirs.as_f64()?).abs() < 1e-4 => {
            None
        }
        _ => (bundle != host).then(|| format!(" is {bundle} in the bundle, and {host} on the host")),
    }
}
