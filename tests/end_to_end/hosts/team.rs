//! The shop on a git server, a database, and hosts that know both.

use std::process::Command;

use serde_json::{Value, json};

use super::door::Door;
use crate::server::client::Response;
use crate::server::host::{Host, eventually};
use crate::shop::{QUESTION, commit, shopkeeper};
use crate::user::{User, succeeded};

pub struct Team {
    /// Has the repository that `forge` serves.
    pub keeper: User,
    pub forge: Door,
    database: Option<Database>,
}

pub struct Database {
    /// Hosts reach it through this.
    pub door: Door,
    pub password: String,
    url: String,
    direct: String,
}

impl Team {
    pub fn on_sqlite() -> Self {
        let keeper = shopkeeper();
        Self { forge: Door::to_git(keeper.path("")), keeper, database: None }
    }

    pub fn on_postgres() -> Self {
        let server = std::env::var("INQUEST_TEST_DB_URL");
        let server = server.expect("this test needs PostgreSQL; run it with tests/run");
        let team = Self::on_sqlite();
        let name = team.keeper.path("").file_name().unwrap().to_str().unwrap().to_owned();
        psql(&server, &format!("CREATE DATABASE \"{name}\""));
        let (account, address) = server.rsplit_once('/').unwrap().0.rsplit_once('@').unwrap();
        let door = Door::to_address(address.to_owned());
        let database = Database {
            url: format!("{account}@{}/{name}", door.address),
            direct: format!("{account}@{address}/{name}"),
            password: account.rsplit_once(':').unwrap().1.to_owned(),
            door,
        };
        Self { database: Some(database), ..team }
    }

    pub fn database(&self) -> &Database {
        self.database.as_ref().unwrap()
    }

    /// A home of its own, with the team's settings and these.
    pub fn member(&self, settings: &[(&str, &str)]) -> User {
        let mut user = User::new();
        user.set("INQUEST_EMBEDDINGS", "off");
        user.set("INQUEST_ROOTS", self.keeper.cwd.to_str().unwrap());
        user.set("INQUEST_GIT_HOSTS", &self.forge.address);
        user.set("INQUEST_GIT_SCHEMES", "git,http");
        if let Some(database) = &self.database {
            user.set("INQUEST_DB_URL", &database.url);
        }
        settings.iter().for_each(|(name, value)| user.set(name, value));
        user
    }

    pub fn host(&self, settings: &[(&str, &str)]) -> (Host, User) {
        let user = self.member(settings);
        (Host::start(&user, &[]), user)
    }

    pub fn url(&self) -> String {
        format!("git://{}/shop", self.forge.address)
    }

    pub fn submit(&self, host: &Host) -> Value {
        host.post("/api/jobs", json!({ "repo_url": self.url() })).ok()
    }

    /// Adds the shop by its URL, and waits until it can be asked.
    pub fn add(&self, host: &Host) {
        assert_done(host, &self.submit(host));
    }

    /// Commits a new function upstream, and returns the hash.
    pub fn push(&self, function: &str) -> String {
        self.keeper.write(&format!("shop/{function}.py"), format!("def {function}():\n    return 1\n"));
        commit(&self.keeper, "Add a function");
        self.keeper.git(&["rev-parse", "HEAD"]).trim().to_owned()
    }
}

impl Database {
    pub fn query(&self, sql: &str) -> String {
        psql(&self.direct, sql)
    }
}

fn psql(url: &str, sql: &str) -> String {
    let output = Command::new("psql").args(["-XAt", "-v", "ON_ERROR_STOP=1", "-c", sql, url]).output();
    succeeded(output.expect("this test needs psql; run it with tests/run")).trim().to_owned()
}

#[track_caller]
pub fn assert_done(host: &Host, job: &Value) {
    let job = host.finished(job);
    assert_eq!(job["state"], "done", "{job}");
}

pub fn job_now(host: &Host, job: &Value) -> Value {
    host.get(&format!("/api/jobs/{}", job["id"].as_str().unwrap())).ok()
}

pub fn wait_until_cloning(host: &Host, job: &Value) {
    eventually("the job to clone", || (job_now(host, job)["phase"] == "cloning").then_some(()));
}

pub fn ask(host: &Host) -> Response {
    host.post("/api/query", json!({ "repo_name": "shop", "question": QUESTION }))
}

pub fn trace_of(host: &Host, reply: &Value) -> Response {
    host.get(&format!("/api/trace/{}", reply["trace_id"].as_str().unwrap()))
}

pub fn refresh(host: &Host) -> Value {
    host.post("/api/repositories/shop/refresh", json!({})).ok()
}

/// The first in the host's list.
pub fn listed(host: &Host) -> Value {
    host.get("/api/repositories").ok()["repositories"][0].clone()
}

/// Whether the host answers from a commit that has this function of [`Team::push`].
pub fn has(host: &Host, function: &str) -> bool {
    let response = host.get(&format!("/api/repositories/shop/file?path={function}.py"));
    assert!(matches!(response.status, 200 | 404), "{response:?}");
    response.status == 200
}

pub fn has_files(user: &User) -> bool {
    user.path("data/repos").read_dir().is_ok_and(|mut entries| entries.next().is_some())
}
