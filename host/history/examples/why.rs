//! Measures how often `inquest ask` puts the deciding commit among its first three, against blame.
//!
//! `cargo run -p inquest-history --example why -- INQUEST QUESTIONS CLONES`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs};

use inquest_git::Deadline;
use serde::Deserialize;
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const FIRST: usize = 3;
/// Blame with these options on this many of the first chunks. The best variant is the baseline.
const BLAME_OPTIONS: [&[&str]; 2] = [&[], &["-w", "-M", "-C"]];
const BLAME_CHUNKS: [usize; 3] = [1, 3, 8];

#[derive(Deserialize)]
struct Question {
    id: String,
    repo: String,
    url: String,
    head: String,
    question: String,
    expected_commits: Vec<String>,
    expected_files: Vec<String>,
}

#[derive(Deserialize)]
struct Chunk {
    file_path: String,
    start_line: u32,
    end_line: u32,
}

impl Question {
    /// Where the deciding commit is, counted from 1.
    fn place(&self, hashes: &[String]) -> Option<usize> {
        hashes.iter().position(|hash| self.expected_commits.contains(hash)).map(|at| at + 1)
    }
}

struct Inquest {
    binary: PathBuf,
    home: tempfile::TempDir,
}

impl Inquest {
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("INQUEST_HOME", self.home.path()).args(arguments);
        command
    }

    /// The commits of the answer, and the evidence that they were found from.
    fn ask(&self, clone: &Path, question: &str) -> Outcome<(Vec<String>, Vec<Chunk>)> {
        let mut ask = self.command(&["ask", "--json", "--preset", "offline", "--repo"]);
        let reply: Value = serde_json::from_str(&output(ask.arg(clone).arg(question))?)?;
        let commits = reply["commits"].as_array().ok_or("the reply has no commits")?;
        let hashes = commits.iter().filter_map(|commit| commit["hash"].as_str()).map(str::to_owned).collect();
        let trace_id = reply["trace_id"].as_str().ok_or("the reply has no trace_id")?;
        let trace: Value = serde_json::from_str(&output(&mut self.command(&["trace", trace_id, "--json"]))?)?;
        Ok((hashes, Vec::deserialize(&trace["navigator_output"]["chunks"])?))
    }
}

fn output(command: &mut Command) -> Outcome<String> {
    let output = command.output().map_err(|error| format!("could not run {command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn git(clone: &Path, arguments: &[&str]) -> Outcome<String> {
    Ok(inquest_git::run(&clone.canonicalize()?, arguments, &Deadline::after(Duration::MAX))?)
}

fn check_head(clone: &Path, question: &Question) -> Outcome<()> {
    if git(clone, &["rev-parse", "HEAD"]).is_ok_and(|head| head.trim() == question.head) {
        return Ok(());
    }
    Err(format!("clone {} to {} and check out {}", question.url, clone.display(), question.head).into())
}

/// The commit of each line of a chunk.
fn blame(clone: &Path, chunk: &Chunk, options: &[&str]) -> Outcome<Vec<String>> {
    let range = format!("-L{},{}", chunk.start_line, chunk.end_line);
    let mut arguments = vec!["blame", "-l", "-s", "--root", &range];
    if !options.is_empty() && clone.join(".git-blame-ignore-revs").exists() {
        arguments.push("--ignore-revs-file=.git-blame-ignore-revs");
    }
    arguments.extend(options);
    arguments.extend(["--", &chunk.file_path]);
    let lines = git(clone, &arguments)?;
    Ok(lines.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect())
}

/// Commits by their number of lines, where a line of the nth chunk counts 1/n.
fn by_lines(blamed: &[Vec<String>]) -> Vec<String> {
    let mut weights = HashMap::<&String, f64>::new();
    for (at, lines) in blamed.iter().enumerate() {
        for hash in lines {
            *weights.entry(hash).or_default() += 1.0 / (at + 1) as f64;
        }
    }
    let mut ranked: Vec<_> = weights.into_iter().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
    ranked.into_iter().map(|(hash, _)| hash.clone()).collect()
}

/// Each blame variant's name, and where it puts the deciding commit.
fn blame_places(
    clone: &Path,
    question: &Question,
    chunks: &[Chunk],
) -> Outcome<Vec<(String, Option<usize>)>> {
    let mut places = Vec::new();
    for options in BLAME_OPTIONS {
        let chunks = chunks.iter().take(BLAME_CHUNKS[BLAME_CHUNKS.len() - 1]);
        let blamed = chunks.map(|chunk| blame(clone, chunk, options)).collect::<Outcome<Vec<_>>>()?;
        for count in BLAME_CHUNKS {
            let name = format!("{}, first {count} chunks", [&["blame"], options].concat().join(" "));
            places.push((name, question.place(&by_lines(&blamed[..count.min(blamed.len())]))));
        }
    }
    Ok(places)
}

/// Returns whether Inquest reached 80% and beat every variant of blame.
fn measure(inquest: &Inquest, questions: &[Question], clones: &Path) -> Outcome<bool> {
    let mut indexed = Vec::new();
    let mut rows = Vec::new();
    println!("{:12} {:>7} {:>10}  evidence", "question", "inquest", "best blame");
    for question in questions {
        let clone = clones.join(&question.repo);
        check_head(&clone, question)?;
        if !indexed.contains(&clone) {
            output(inquest.command(&["index", "--no-vectors"]).arg(&clone))?;
            indexed.push(clone.clone());
        }
        let (hashes, chunks) = inquest.ask(&clone, &question.question)?;
        let mut row = vec![("inquest".to_owned(), question.place(&hashes))];
        row.extend(blame_places(&clone, question, &chunks)?);

        let shown = |place: Option<usize>| place.map_or("-".to_owned(), |place| place.to_string());
        let best_blame = row[1..].iter().filter_map(|(_, place)| *place).min();
        let retrieved = chunks.iter().any(|chunk| question.expected_files.contains(&chunk.file_path));
        let evidence = if retrieved { "has an expected file" } else { "lacks the expected files" };
        println!("{:12} {:>7} {:>10}  {evidence}", question.id, shown(row[0].1), shown(best_blame));
        rows.push(row);
    }

    let within =
        |method: usize, most| rows.iter().filter(|row| row[method].1.is_some_and(|at| at <= most)).count();
    let methods = rows.first().ok_or("there are no questions")?;
    println!("\n{:32} {:>5} {:>11}  of {}", "", "first", "first three", rows.len());
    for (method, (name, _)) in methods.iter().enumerate() {
        println!("{name:32} {:>5} {:>11}", within(method, 1), within(method, FIRST));
    }
    let found = within(0, FIRST);
    Ok(found * 10 >= rows.len() * 8 && (1..methods.len()).all(|method| found > within(method, FIRST)))
}

fn run() -> Outcome<bool> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [binary, questions, clones] = arguments.as_slice() else {
        return Err("usage: why INQUEST_BINARY QUESTIONS.jsonl FOLDER_OF_CLONES".into());
    };
    let text = fs::read_to_string(questions).map_err(|error| format!("{}: {error}", questions.display()))?;
    let questions = serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<Vec<_>, _>>()?;
    measure(&Inquest { binary: binary.clone(), home: tempfile::tempdir()? }, &questions, clones)
}

fn main() -> ExitCode {
    match run() {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => eprintln!("Inquest is below 80%, or not ahead of blame."),
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}
