//! Times whole processes of Inquest and of semble, turn by turn, on a copy of one tree.
//!
//! `speed INQUEST SEMBLE TREE FILE QUESTION [HOME]`: FILE is the one to edit, and HOME is an
//! `INQUEST_HOME` in which TREE has been indexed with vectors.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};
use inquest_bench::{compare, cpu_seconds, wait_for_files_to_settle};

const COLD_RUNS: usize = 3;
const WARM_RUNS: usize = 7;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [inquest, semble, original, file, question, with_vectors @ ..] = arguments.as_slice() else {
        bail!("usage: speed INQUEST SEMBLE TREE FILE QUESTION [HOME]");
    };
    let scratch = tempfile::tempdir()?;
    let folder = |name: &str| scratch.path().join(name);
    let tree = folder("tree");
    cpu_seconds(Command::new("cp").arg("-R").arg(original).arg(&tree))?;
    wait_for_files_to_settle();

    let ours = |verb: &str, home: &Path, tree: &Path| {
        let mut command = Command::new(inquest);
        command.args([verb, question, "--json", "--repo"]).arg(tree).env_remove("INQUEST_PROVIDER");
        cpu_seconds(command.env("INQUEST_HOME", home).env("INQUEST_CACHE", folder("components")))
    };
    let peer = |cache: &str| {
        cpu_seconds(
            Command::new(semble)
                .args(["search", question])
                .arg(&tree)
                .args(["-k", "10"])
                .env("SEMBLE_CACHE_LOCATION", folder(cache)),
        )
    };
    let ready = folder("ready");
    // The peer's very first run also fills the page cache and Python's own.
    peer("peer")?;

    println!("{:<44}{:>9}{:>9}{:>8}", "CPU seconds", "inquest", "semble", "ratio");
    compare("First run: compile components, index, ask", 1, |_| {
        Ok((ours("ask", &ready, &tree)?, peer("peer-first")?))
    })?;
    compare("Cold index and first result", COLD_RUNS, |run| {
        Ok((ours("search", &folder(&format!("cold-{run}")), &tree)?, peer(&format!("peer-{run}"))?))
    })?;
    compare("Search, index ready", WARM_RUNS, |_| Ok((ours("search", &ready, &tree)?, peer("peer")?)))?;
    compare("Offline ask, against semble's search", WARM_RUNS, |_| {
        Ok((ours("ask", &ready, &tree)?, peer("peer")?))
    })?;
    for home in with_vectors {
        for verb in ["search", "ask"] {
            let what = format!("With vectors: {verb}");
            compare(&what, COLD_RUNS, |_| {
                Ok((ours(verb, Path::new(home), Path::new(original))?, peer("peer")?))
            })?;
        }
    }
    compare("Search after a one-file edit", WARM_RUNS, |run| {
        writeln!(OpenOptions::new().append(true).open(tree.join(file))?, "# edit {run}")?;
        Ok((ours("search", &ready, &tree)?, peer("peer")?))
    })
}
