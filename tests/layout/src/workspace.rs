//! A workspace's packages, and the checks on them.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::circles;
use crate::modules::Crate;

/// The part of `cargo metadata` that the checks need.
#[derive(Deserialize)]
pub struct Workspace {
    #[serde(rename = "workspace_root")]
    root: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    path: Option<PathBuf>,
    /// `dev` or `build`, and absent for an ordinary one.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

impl Workspace {
    pub fn read(folder: &Path) -> Workspace {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["metadata", "--no-deps", "--offline", "--format-version", "1"]).current_dir(folder);
        let output = cargo.output().expect("cargo runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).expect("cargo prints its metadata")
    }

    /// The groups of files that use each other's items. Declaring a module or re-exporting from it is no use.
    pub fn circles(&self) -> Vec<String> {
        self.crates().flat_map(|found| circles::describe(&found.uses_between_files())).collect()
    }

    /// The dependencies, those of tests included, that packages under `components` have on any under `host`.
    pub fn dependencies_from_components_to_host(&self) -> Vec<String> {
        let components = self.root.join("components");
        let host = self.root.join("host");
        let mut faults = Vec::new();
        for package in self.packages.iter().filter(|package| package.manifest_path.starts_with(&components)) {
            for dependency in &package.dependencies {
                if dependency.path.as_ref().is_some_and(|path| path.starts_with(&host)) {
                    faults.push(format!("{} depends on {}", package.name, dependency.name));
                }
            }
        }
        faults
    }

    /// The packages that are rebuilt, apart from their tests, whenever this one is.
    pub fn direct_users_of(&self, name: &str) -> Vec<&str> {
        let is_use =
            |dependency: &Dependency| dependency.name == name && dependency.kind.as_deref() != Some("dev");
        let users = self.packages.iter().filter(|package| package.dependencies.iter().any(is_use));
        users.map(|package| package.name.as_str()).collect()
    }

    /// The files that have `Command::new("git")`, other than those under `host/git` and `tests`.
    pub fn files_that_run_git(&self) -> Vec<String> {
        let files = self.crates().flat_map(|found| found.files_that_run_git());
        files.filter(|file| !file.starts_with("host/git/") && !file.starts_with("tests/")).collect()
    }

    /// Every library, program, example and build script.
    fn crates(&self) -> impl Iterator<Item = Crate> {
        let targets = self.packages.iter().flat_map(|package| &package.targets);
        targets
            .filter(|target| target.kind != ["test"])
            .map(|target| Crate::read(&self.root, &target.src_path))
    }
}
