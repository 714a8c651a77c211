//! Runs the checks on this workspace, and on small ones that break each rule.

use std::fs;
use std::path::Path;

use inquest_layout_tests::Workspace;
use tempfile::TempDir;

fn this_workspace() -> Workspace {
    Workspace::read(Path::new(env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let circles = this_workspace().circles();
    assert!(circles.is_empty(), "move what they share to a file of its own:\n\n{}", circles.join("\n"));
}

#[test]
fn nothing_in_components_depends_on_host() {
    assert_eq!(this_workspace().dependencies_from_components_to_host(), [""; 0]);
}

#[test]
fn only_the_git_crate_runs_git() {
    assert_eq!(this_workspace().files_that_run_git(), [""; 0], "call inquest-git instead");
}

#[test]
fn a_change_to_an_agent_rebuilds_only_the_binary() {
    assert_eq!(this_workspace().direct_users_of("inquest-guests"), ["inquest"]);
}

/// A workspace of the empty packages `components/agent`, `host/git` and `host/index`, and then these files.
fn fixture(files: &[(&str, &str)]) -> (TempDir, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['components/*', 'host/*']");
    for (layer, name) in [("components", "agent"), ("host", "git"), ("host", "index")] {
        write(
            &format!("{layer}/{name}/Cargo.toml"),
            &format!("[package]\nname = '{name}'\nedition = '2024'"),
        );
        write(&format!("{layer}/{name}/src/lib.rs"), "");
    }
    files.iter().for_each(|(path, text)| write(path, text));
    let workspace = Workspace::read(folder.path());
    (folder, workspace)
}

/// The circles of a crate whose root declares the modules `a` and `b`.
fn circles_of(root: &str, a: &str, b: &str) -> Vec<String> {
    let root = format!("mod a; mod b; {root}");
    let (_folder, workspace) = fixture(&[
        ("host/index/src/lib.rs", &root),
        ("host/index/src/a.rs", a),
        ("host/index/src/b/mod.rs", b),
    ]);
    workspace.circles()
}

#[test]
fn a_circle_is_found_however_its_paths_are_written() {
    let b = "pub struct B(crate::a::A);";
    for (root, a) in [
        ("", "use crate::b::B; pub struct A(B);"),
        ("", "pub struct A(super::b::B);"),
        ("", "use crate::b::{self as other}; pub struct A(other::B);"),
        ("", "use crate::b::*; pub struct A(B);"),
        ("", "pub struct A; fn f() { dbg!(crate::b::B); }"),
        ("pub use b::B;", "use crate::B; pub struct A(B);"),
    ] {
        let circles = circles_of(root, a, b);
        assert_eq!(circles.len(), 1, "{a}");
        assert!(circles[0].contains("b/mod.rs uses `crate::a::A` from host/index/src/a.rs"), "{circles:?}");
    }
}

#[test]
fn a_circle_may_pass_through_a_parent_and_a_third_file() {
    let circles =
        circles_of("pub struct Root(a::A);", "pub struct A(crate::b::B);", "pub struct B(crate::Root);");
    assert_eq!(circles[0].lines().count(), 3);
}

#[test]
fn a_reexport_or_a_test_makes_no_circle() {
    assert_eq!(circles_of("pub use a::A; struct Root;", "pub struct A(crate::Root);", ""), [""; 0]);
    let tested = "pub struct B; #[cfg(test)] mod tests { use crate::a::A; } #[test] fn t() { crate::a::A; }";
    assert_eq!(circles_of("", "pub struct A(crate::b::B);", tested), [""; 0]);
}

#[test]
fn a_dependency_from_components_to_host_is_found_and_the_reverse_is_allowed() {
    let (_folder, workspace) = fixture(&[
        (
            "components/agent/Cargo.toml",
            "[package]\nname = 'agent'\n[dependencies]\ngit.path = '../../host/git'",
        ),
        (
            "host/index/Cargo.toml",
            "[package]\nname = 'index'\n[dependencies]\nagent.path = '../../components/agent'",
        ),
    ]);
    assert_eq!(workspace.dependencies_from_components_to_host(), ["agent depends on git"]);
}

#[test]
fn git_is_found_outside_its_crate_and_allowed_in_tests() {
    let runs_git = "fn f() { std::process::Command::new(\"git\").status(); }";
    let (_folder, workspace) = fixture(&[
        ("host/git/src/lib.rs", runs_git),
        ("host/index/src/lib.rs", runs_git),
        ("host/index/tests/walk.rs", runs_git),
        ("components/agent/src/lib.rs", &format!("#[test] {runs_git}")),
    ]);
    assert_eq!(workspace.files_that_run_git(), ["host/index/src/lib.rs"]);
}
