//! Compares a question to a bundle on Spin with a native `inquest ask` process. It reads `/proc`, so it needs Linux.
//!
//! `bundle INQUEST SPIN REPOSITORY QUESTION…`

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use inquest_bench::{compare, cpu_seconds, wait_for_files_to_settle};
use serde_json::{Value, json};

const RUNS: usize = 5;
const TOKEN: &str = "for-the-benchmark";
/// The unit of the times in `/proc`.
const TICKS_PER_SECOND: f64 = 100.0;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [inquest, spin, repository, questions @ ..] = arguments.as_slice() else {
        bail!("usage: bundle INQUEST SPIN REPOSITORY QUESTION…");
    };
    ensure!(!questions.is_empty(), "give some questions");
    let scratch = tempfile::tempdir()?;
    let native = |arguments: &[&str]| {
        let mut command = Command::new(inquest);
        command.args(arguments).env_remove("INQUEST_PROVIDER").env("INQUEST_EMBEDDINGS", "off");
        command.env("INQUEST_HOME", scratch.path().join("home"));
        command
    };
    wait_for_files_to_settle();
    let out = scratch.path().join("edge");
    let built =
        native(&["edge", "build", "--json", "--bundle", repository]).arg("--out").arg(&out).output()?;
    ensure!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let built: Value = serde_json::from_slice(&built.stdout)?;
    let megabytes = |bytes: &Value| bytes.as_f64().unwrap_or_default() / 1e6;
    println!(
        "edge.wasm takes {:.1} MB, and the bundle {:.1} MB",
        megabytes(&built["bytes"]),
        megabytes(&built["bundle"][0]["bytes"])
    );

    let spin = Spin::up(spin, &out)?;
    let idle = spin.start_measuring_memory()?;
    let both = |_: usize| -> Result<(f64, f64)> {
        let before = spin.cpu_seconds()?;
        questions.iter().try_for_each(|question| spin.ask(question))?;
        let of_edge = spin.cpu_seconds()? - before;
        let ask =
            |question: &String| cpu_seconds(&mut native(&["ask", "--json", "--repo", repository, question]));
        let of_native = questions.iter().map(ask).sum::<Result<f64>>()?;
        Ok((of_edge / questions.len() as f64, of_native / questions.len() as f64))
    };
    // The first round compiles the native components, and fills the native caches.
    both(0)?;
    println!("{:<44}{:>9}{:>9}{:>8}", "CPU seconds", "bundle", "native", "ratio");
    compare("a question", RUNS, both)?;
    println!("Spin's memory grew by at most {:.0} MB", spin.megabytes("VmHWM:")? - idle);
    Ok(())
}

/// `spin up`, and the trigger that it starts. Both are ended when this is dropped.
struct Spin {
    process: Child,
    address: SocketAddr,
}

impl Spin {
    fn up(program: &str, application: &Path) -> Result<Spin> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let mut command = Command::new(program);
        command.args(["up", "--from"]).arg(application).args(["--listen", &address.to_string()]);
        command.env("SPIN_VARIABLE_TOKEN", TOKEN).stdout(Stdio::null()).process_group(0);
        let mut spin = Spin { process: command.spawn().context("cannot run Spin")?, address };
        while TcpStream::connect(address).is_err() {
            ensure!(spin.process.try_wait()?.is_none(), "Spin stopped");
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(spin)
    }

    fn ask(&self, question: &str) -> Result<()> {
        let body = json!({ "question": question }).to_string();
        let mut stream = TcpStream::connect(self.address)?;
        let headers = format!("host: {}\r\nauthorization: Bearer {TOKEN}\r\nconnection: close", self.address);
        let request =
            format!("POST /api/query HTTP/1.1\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes())?;
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply)?;
        ensure!(reply.starts_with(b"HTTP/1.1 200"), "{}", String::from_utf8_lossy(&reply));
        Ok(())
    }

    /// The folder of each process of its group, and the fields of its `stat` that follow its name.
    fn processes(&self) -> Result<Vec<(PathBuf, Vec<String>)>> {
        let read = |entry: fs::DirEntry| {
            let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
            let fields = Vec::from_iter(stat.rsplit_once(')')?.1.split_whitespace().map(str::to_owned));
            (*fields.get(2)? == self.process.id().to_string()).then(|| (entry.path(), fields))
        };
        Ok(fs::read_dir("/proc")?.flatten().filter_map(read).collect())
    }

    fn cpu_seconds(&self) -> Result<f64> {
        let mut ticks = 0.0;
        for (_, fields) in self.processes()? {
            let (user, system) = (&fields[11], &fields[12]);
            ticks += user.parse::<f64>()? + system.parse::<f64>()?;
        }
        Ok(ticks / TICKS_PER_SECOND)
    }

    /// Forgets the peak that compiling caused, and returns what it holds now.
    fn start_measuring_memory(&self) -> Result<f64> {
        for (folder, _) in self.processes()? {
            fs::write(folder.join("clear_refs"), "5")?;
        }
        self.megabytes("VmRSS:")
    }

    fn megabytes(&self, field: &str) -> Result<f64> {
        let mut kilobytes = 0.0;
        for (folder, _) in self.processes()? {
            let status = fs::read_to_string(folder.join("status"))?;
            let line =
                status.lines().find_map(|line| line.strip_prefix(field)).context("/proc has changed")?;
            kilobytes += line.trim_end_matches("kB").trim().parse::<f64>()?;
        }
        Ok(kilobytes * 1024.0 / 1e6)
    }
}

impl Drop for Spin {
    fn drop(&mut self) {
        Command::new("kill").args(["--", &format!("-{}", self.process.id())]).status().ok();
        self.process.wait().ok();
    }
}
