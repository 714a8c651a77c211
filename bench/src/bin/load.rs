//! Loads `inquest serve` with many clients, and compares a warm search with semble's in one process.
//!
//! `load INQUEST PYTHON_WITH_SEMBLE TREE QUESTIONS`: QUESTIONS is a text file with one on each line. It reads
//! the server's memory and CPU time from `/proc`, so it needs Linux.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

const CLIENTS: usize = 64;
const WARM_UP: Duration = Duration::from_secs(20);
const LOAD: Duration = Duration::from_secs(60);
/// One request in this many is an offline question, and the rest are searches.
const ASK_EVERY: usize = 5;
/// The cores' speed drifts, so the two take short turns, and each is timed over all of its turns.
const TURNS: usize = 20;
/// How often Inquest goes through the questions in one turn, to take about as long as the peer does for one pass.
const PASSES: usize = 4;
const SECONDS_PER_TICK: f64 = 0.01;

/// For each line that it reads, searches an index in memory for every question, and prints the CPU seconds of one search.
const PEER: &str = "
import sys, time
from semble import SembleIndex
index = SembleIndex.from_path(sys.argv[1])
questions = [line for line in open(sys.argv[2]) if line.strip()]
for _ in sys.stdin:
    started = time.process_time()
    for question in questions:
        index.search(question, top_k=10)
    print((time.process_time() - started) / len(questions), flush=True)
";

struct Server {
    child: Child,
    address: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

impl Server {
    /// The status of the reply.
    fn post(&self, route: &str, body: &Value) -> Result<u16> {
        let mut stream = TcpStream::connect(&self.address)?;
        let body = body.to_string();
        let head =
            format!("POST {route} HTTP/1.0\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n", body.len());
        stream.write_all((head + &body).as_bytes())?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply)?;
        Ok(reply.split(' ').nth(1).context("there was no reply")?.parse()?)
    }

    fn request(&self, questions: &[&str], number: usize, ask: bool) -> Result<u16> {
        let text = questions[number % questions.len()];
        let (route, field) = if ask { ("/api/query", "question") } else { ("/api/search", "query") };
        self.post(route, &json!({ "repo_name": "tree", field: text }))
    }

    fn cpu_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let ticks = stat.split(' ').skip(13).take(4).map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        Ok(ticks * SECONDS_PER_TICK)
    }

    fn resident_mb(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let kb = status.split("VmRSS:").nth(1).and_then(|rest| rest.split_whitespace().next());
        Ok(kb.context("the server has stopped")?.parse::<f64>()? / 1024.0)
    }

    /// How many replies had each status (0 for none), and the mean resident memory of the last quarter.
    fn load(&self, questions: &[&str], span: Duration) -> Result<(BTreeMap<u16, usize>, f64)> {
        let started = Instant::now();
        let client = |first: usize| -> Vec<u16> {
            let numbers = (first..).take_while(|_| started.elapsed() < span);
            numbers
                .map(|number| self.request(questions, number / 2, number % ASK_EVERY == 0).unwrap_or(0))
                .collect()
        };
        std::thread::scope(|scope| {
            let clients: Vec<_> = (0..CLIENTS).map(|first| scope.spawn(move || client(first * 7))).collect();
            std::thread::sleep(span * 3 / 4);
            let sample = |_| {
                std::thread::sleep(span / 100);
                self.resident_mb()
            };
            let memory = (0..20).map(sample).sum::<Result<f64>>()? / 20.0;
            let mut statuses = BTreeMap::new();
            for status in clients.into_iter().flat_map(|client| client.join().unwrap_or(vec![0])) {
                *statuses.entry(status).or_default() += 1;
            }
            Ok((statuses, memory))
        })
    }
}

/// The CPU seconds of one search by the server, and of one by the peer.
fn warm_searches(server: &Server, questions: &[&str], mut peer: Child) -> Result<(f64, f64)> {
    let mut timings = BufReader::new(peer.stdout.take().context("semble has no stdout")?).lines();
    let mut peers_turn = || -> Result<f64> {
        writeln!(peer.stdin.as_ref().context("semble has no stdin")?)?;
        Ok(timings.next().context("semble did not run")??.parse()?)
    };
    // Its first pass fills its caches.
    peers_turn()?;
    let before = server.cpu_seconds()?;
    let searches = PASSES * questions.len();
    let mut theirs = 0.0;
    for _ in 0..TURNS {
        for number in 0..searches {
            ensure!(server.request(questions, number, false)? == 200, "a search failed");
        }
        theirs += peers_turn()?;
    }
    let ours = (server.cpu_seconds()? - before) / searches as f64;
    peer.wait()?;
    Ok((ours / TURNS as f64, theirs / TURNS as f64))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [inquest, python, tree, questions_file] = arguments.as_slice() else {
        bail!("usage: load INQUEST PYTHON_WITH_SEMBLE TREE QUESTIONS");
    };
    let text = std::fs::read_to_string(questions_file)?;
    let questions: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    ensure!(!questions.is_empty(), "{questions_file} holds no question");

    let home = tempfile::tempdir()?;
    let mut command = Command::new(inquest);
    command.args(["serve", "--listen", "127.0.0.1:0", "--root", tree]).stderr(Stdio::piped());
    command.env("INQUEST_HOME", home.path()).env("INQUEST_EMBEDDINGS", "off").env_remove("INQUEST_PROVIDER");
    let mut server = Server { child: command.spawn()?, address: String::new() };
    let mut log = BufReader::new(server.child.stderr.take().context("the server has no stderr")?).lines();
    let first = log.next().context("the server did not start")??;
    server.address = first.split_once("http://").with_context(|| first.clone())?.1.to_owned();
    ensure!(
        server.post("/api/index", &json!({ "repo_name": "tree", "repo_path": "." }))? == 200,
        "indexing failed"
    );

    let (_, warm) = server.load(&questions, WARM_UP)?;
    let (statuses, loaded) = server.load(&questions, LOAD)?;
    println!("{CLIENTS} clients for {} s, replies by status: {statuses:?}", LOAD.as_secs());
    println!(
        "Memory: {warm:.0} MB after warm-up, {loaded:.0} MB at the end ({:+.1}%)",
        (loaded / warm - 1.0) * 100.0
    );

    let mut command = Command::new(python);
    command.args(["-c", PEER, tree, questions_file]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let (ours, peer) = warm_searches(&server, &questions, command.spawn()?)?;
    println!(
        "CPU of a warm search: {:.2} ms, against semble's {:.2} ms ({:.3})",
        ours * 1e3,
        peer * 1e3,
        ours / peer
    );
    Ok(())
}
