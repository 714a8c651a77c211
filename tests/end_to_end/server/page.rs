//! Runs the tests in `components/shared/web/tests`, which drive the page in Chromium.

use std::path::Path;
use std::process::Command;

#[test]
fn the_page_works_in_chromium() {
    let mut npm = Command::new("npm");
    npm.arg("test").current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("components/shared/web"));
    npm.env("INQUEST_BIN", env!("CARGO_BIN_EXE_inquest"));
    npm.env("INQUEST_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
    let output = npm.output().expect("npm is missing; tests/run installs it");
    let said = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{}\ntests/run installs what they need.",
        String::from_utf8_lossy(&said)
    );
}
