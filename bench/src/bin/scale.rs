//! Compares a large repository with a small one, and a search of the large one with a scan by ripgrep.
//!
//! `scale INQUEST SMALL LARGE WORD QUESTION…`: ripgrep looks for WORD, and Inquest for each question.

use std::process::Command;

use anyhow::{Result, bail};
use inquest_bench::{compare, cpu_seconds, peak_megabytes, wait_for_files_to_settle};

const COLD_RUNS: usize = 3;
const WARM_RUNS: usize = 15;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [inquest, small, large, word, questions @ ..] = arguments.as_slice() else {
        bail!("usage: scale INQUEST SMALL LARGE WORD QUESTION…");
    };
    let scratch = tempfile::tempdir()?;
    let ours = |home: usize, arguments: &[&str]| {
        let mut command = Command::new(inquest);
        command
            .args(arguments)
            .env_remove("INQUEST_PROVIDER")
            .env("INQUEST_CACHE", scratch.path().join("cache"));
        command.env("INQUEST_HOME", scratch.path().join(home.to_string()));
        command
    };
    wait_for_files_to_settle();
    // Compiles the components, which a machine does once.
    cpu_seconds(&mut ours(COLD_RUNS, &["ask", "--repo", small, word]))?;

    println!("{:<44}{:>9}{:>9}{:>8}", "CPU seconds", "large", "small", "ratio");
    compare("Indexing text and history", COLD_RUNS, |run| {
        let index = |tree: &str| cpu_seconds(&mut ours(run, &["index", "--no-vectors", tree]));
        Ok((index(large)?, index(small)?))
    })?;
    for question in questions {
        compare(&format!("ask {question:.38}"), COLD_RUNS, |run| {
            let ask = |tree: &str| cpu_seconds(&mut ours(run, &["ask", "--repo", tree, question]));
            Ok((ask(large)?, ask(small)?))
        })?;
    }
    println!("{:<44}{:>9}{:>9}{:>8}", "CPU seconds on the large one", "inquest", "rg", "ratio");
    for question in [word].into_iter().chain(questions) {
        compare(&format!("search {question:.35}"), WARM_RUNS, |_| {
            let scan = cpu_seconds(Command::new("rg").args(["--no-config", "--fixed-strings", word, large]))?;
            Ok((cpu_seconds(&mut ours(0, &["search", "--repo", large, question]))?, scan))
        })?;
    }
    println!("The most memory that any of these held: {:.0} MB", peak_megabytes()?);
    for tree in [small, large] {
        let status: serde_json::Value =
            serde_json::from_slice(&ours(0, &["repos", "show", tree, "--json"]).output()?.stdout)?;
        println!("{tree}: {} files, {} lines, {} chunks", status["files"], status["lines"], status["chunks"]);
    }
    Ok(())
}
