//! A running `inquest serve`.

use std::io::{BufRead, BufReader};
use std::ops::{Deref, DerefMut};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::client::{Client, PATIENCE};
use crate::user::User;

/// It is killed when it is dropped.
pub struct Host {
    child: Child,
    client: Client,
    log: Arc<Mutex<String>>,
}

impl Deref for Host {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Host {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

impl Host {
    /// Listens on a free port, unless the flags say where.
    pub fn start(user: &User, flags: &[&str]) -> Self {
        let mut command = user.command(&[&["serve"], flags].concat());
        command.env("INQUEST_LISTEN", "127.0.0.1:0").stdin(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (lines, log) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), Arc::<Mutex<String>>::default());
        let written = log.clone();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| *written.lock().unwrap() += &(line + "\n"))
        });
        let mut host = Self { child, client: Client::default(), log };
        host.address = eventually("the server to start", || {
            assert!(host.child.try_wait().unwrap().is_none(), "the server stopped: {}", host.log());
            Some(host.log().split_once("http://")?.1.split(['"', '\n']).next()?.to_owned())
        });
        host
    }

    /// With the user's current folder indexed as `shop`.
    pub fn with_shop(user: &User) -> Self {
        let host = Self::start(user, &[]);
        host.post("/api/index", json!({ "repo_name": "shop", "repo_path": user.cwd })).ok();
        host
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn wait_for_metric(&self, line: &str) {
        eventually(line, || self.get("/metrics").text.lines().any(|other| other == line).then_some(()));
    }

    /// What it has printed so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// The job, once it is done or has failed.
    pub fn finished(&self, job: &Value) -> Value {
        eventually("the job to end", || {
            let job = self.get(&format!("/api/jobs/{}", job["id"].as_str().unwrap())).ok();
            (job["state"] == "done" || job["state"] == "failed").then_some(job)
        })
    }

    /// Sends a signal such as `TERM` or `KILL`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the server to stop", || self.child.try_wait().unwrap())
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
        if std::thread::panicking() {
            eprintln!("The server at {} said:\n{}", self.address, self.log());
        }
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}
