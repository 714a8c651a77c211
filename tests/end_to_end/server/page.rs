//! Runs the tests in `components/shared/web/tests`, which drive the page in Chromium.

use std::path::Path;
use std::process::Command;

use crate::guests::guest;
use crate::plugins::preset_text;

/// `arguments` are npm's.
pub fn passes_in_chromium(arguments: &[&str], variables: &[(&str, &str)]) {
    let mut npm = Command::new("npm");
    npm.args(arguments).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("components/shared/web"));
    npm.env("INQUEST_BIN", env!("CARGO_BIN_EXE_inquest")).envs(variables.iter().copied());
    npm.env("INQUEST_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    let output = npm.output().expect("npm is missing; tests/run installs it");
    let said = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{}\ntests/run installs what they need.",
        String::from_utf8_lossy(&said)
    );
}

#[test]
fn the_page_works_in_chromium() {
    passes_in_chromium(&["test"], &[]);
}

#[test]
fn the_page_works_with_postgres_vectors_https_and_a_verifier() {
    let preset = preset_text(guest("unruly"), "role = 'verifier'\nsettings = { returns = 'rejection' }");
    passes_in_chromium(&["run", "test:services"], &[("REJECTING_PRESET", &preset)]);
}
