//! An empty database for each test, and things to put in it.

use std::time::{Duration, Instant};

use inquest_store::{Address, Repository, Store};
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use tempfile::TempDir;
use tokio::task::JoinSet;

pub struct Database {
    pub address: Address,
    pub url: String,
    _folder: TempDir,
}

pub fn server_url() -> String {
    std::env::var("INQUEST_TEST_DB_URL").expect("this test needs PostgreSQL; run it with tests/run")
}

async fn execute(url: &str, sql: &str) {
    sqlx::any::install_default_drivers();
    AnyConnection::connect(url).await.unwrap().execute(AssertSqlSafe(sql)).await.unwrap();
}

impl Database {
    pub fn sqlite() -> Self {
        let folder = TempDir::with_prefix("a b?c%é").unwrap();
        let file = folder.path().join("inquest.db");
        let url = format!("sqlite://{}", file.display()).replace('%', "%25").replace('?', "%3F");
        Self { address: Address::sqlite(&file).unwrap(), url, _folder: folder }
    }

    pub async fn postgres() -> Self {
        let (folder, server) = (TempDir::new().unwrap(), server_url());
        let name = folder.path().file_name().unwrap().to_str().unwrap();
        execute(&server, &format!("CREATE DATABASE \"{name}\"")).await;
        let url = format!("{}/{name}", server.rsplit_once('/').unwrap().0);
        Self { address: Address::postgres(&url).unwrap(), url, _folder: folder }
    }

    /// With connections of its own, as another process would have.
    pub async fn open(&self) -> Store {
        let store = Store::open(self.address.clone()).await.unwrap();
        eventually(async || store.check().await.ok()).await;
        store
    }

    pub async fn execute(&self, sql: &str) {
        execute(&self.url, sql).await;
    }
}

pub fn url(name: &str) -> Repository {
    let (identity, location) = (format!("git:h.test/{name}"), format!("https://h.test/{name}"));
    Repository { name: name.into(), identity, location, is_remote: true, ..Repository::default() }
}

pub fn folder(name: &str, host: &str) -> Repository {
    let (identity, location) = ("/srv/code".into(), "/srv/code".into());
    Repository { name: name.into(), host: host.into(), identity, location, ..Repository::default() }
}

pub async fn at_once<F: Future<Output: Send> + Send + 'static>(
    tasks: impl Iterator<Item = F>,
) -> Vec<F::Output> {
    tasks.collect::<JoinSet<_>>().join_all().await
}

pub async fn eventually<T>(mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = attempt().await {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
