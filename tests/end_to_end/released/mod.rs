//! A program that was written against a release keeps working.
//!
//! The surface of the binary is described as a set of facts, one to a line, such as `command ask takes --json`.
//! `tests/formats/surface-*.txt` holds those of each release, and every one must still be true.

mod commands;
mod replies;
mod routes;
mod settings;
mod tools;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

type Facts = BTreeSet<String>;

/// What a program that was written against `released` could no longer do.
fn breaks(released: &Facts, now: &Facts) -> Vec<String> {
    let is_demand_on_released =
        |fact: &&String| fact.split_once(" requires ").is_some_and(|(subject, _)| released.contains(subject));
    let lost = released.difference(now).filter(|fact| !fact.contains(" requires "));
    let demanded = now.difference(released).filter(is_demand_on_released);
    lost.map(|fact| format!("no longer: {fact}")).chain(demanded.map(|fact| format!("new: {fact}"))).collect()
}

#[test]
fn the_commands_routes_tools_and_replies_of_every_release_are_still_there() {
    let now: Facts = [commands::facts(), replies::facts(), routes::facts(), tools::facts()]
        .into_iter()
        .flatten()
        .collect();
    // At a release, this file is copied to `tests/formats`.
    let listing: String = now.iter().map(|fact| format!("{fact}\n")).collect();
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("surface.txt"), listing).unwrap();

    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats");
    let files = formats.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<_> =
        files.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with("surface-")).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let released = fs::read_to_string(&release).unwrap().lines().map(str::to_owned).collect();
        assert_eq!(breaks(&released, &now), [""; 0], "since {release:?}");
    }
}

#[test]
fn losing_a_fact_or_requiring_more_is_a_break_and_offering_more_is_not() {
    let facts = |lines: &[&str]| lines.iter().map(|line| line.to_string()).collect::<Facts>();
    let released = facts(&["tool ask", "tool ask takes repo", "tool ask requires question"]);
    let more = facts(&["tool ask", "tool ask takes repo", "tool map", "tool map requires target"]);
    assert_eq!(breaks(&released, &more), [""; 0]);
    let changed = facts(&["tool ask", "tool ask requires preset"]);
    assert_eq!(
        breaks(&released, &changed),
        ["no longer: tool ask takes repo", "new: tool ask requires preset"]
    );
}
