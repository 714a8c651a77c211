//! Migrations, formats, URLs and locks.

use std::task::{Context, Poll, Waker};

use inquest_store::{Address, Error, Store};

use crate::database::*;

on_both!(
    processes_that_start_together_migrate_once,
    a_newer_format_is_refused_and_left_alone,
    a_database_of_format_1_opens_whole,
    a_failed_migration_leaves_nothing_behind,
    a_lock_has_one_holder,
);

async fn processes_that_start_together_migrate_once(database: &Database) {
    for store in at_once((0..4).map(|_| Store::open(database.address.clone()))).await {
        let store = store.unwrap();
        assert_eq!(eventually(async || store.repositories().await.ok()).await, []);
    }
}

async fn a_database_of_format_1_opens_whole(database: &Database) {
    let dump = include_str!("../../../../tests/formats/postgres-1.sql");
    if database.address.is_postgres() {
        database.execute(dump).await;
    } else {
        let file = include_bytes!("../../../../tests/formats/sqlite-1.db");
        std::fs::write(database.address.to_string(), file).unwrap();
    }
    let store = database.open().await;
    let [shop] = &store.repositories().await.unwrap()[..] else { panic!("one repository was stored") };
    assert_eq!((shop.name.as_str(), shop.location.as_str(), shop.files), ("shop", "/srv/shop", 2));
    assert_eq!(store.recent_jobs().await.unwrap().len(), 1);
    let turns = store.turns("kept").await.unwrap();
    assert_eq!(turns.len(), 2);
    let mut trace = store.trace(&turns[0].trace_id).await.unwrap().unwrap();
    assert_eq!((trace.stages.len(), trace.reply.answer.as_str()), (4, "It happens here [1]."));
    assert!(trace.reply.cited_files[0].verified && !trace.reply.commits.is_empty());

    let as_stored = serde_json::to_value(&trace).unwrap();
    assert_eq!((store.pack_traces().await.unwrap(), store.pack_traces().await.unwrap()), (2, 0));
    store.vacuum().await.unwrap();
    assert_eq!(serde_json::to_value(store.trace(&trace.trace_id).await.unwrap()).unwrap(), as_stored);

    trace.trace_id = "another".to_owned();
    store.save_trace(&trace).await.unwrap();
    assert_eq!(store.turns("kept").await.unwrap()[2].trace_id, "another");
}

async fn a_newer_format_is_refused_and_left_alone(database: &Database) {
    database.open().await.register(&url("shop")).await.unwrap();
    let [upgrade, downgrade] = if database.address.is_postgres() {
        ["INSERT INTO inquest_migrations VALUES (99)", "DELETE FROM inquest_migrations WHERE format = 99"]
    } else {
        ["PRAGMA user_version = 99", "PRAGMA user_version = 2"]
    };
    database.execute(upgrade).await;
    assert!(matches!(Store::open(database.address.clone()).await, Err(Error::Newer { found: 99, .. })));
    database.execute(downgrade).await;
    assert_eq!(database.open().await.repositories().await.unwrap(), [url("shop")]);
}

async fn a_failed_migration_leaves_nothing_behind(database: &Database) {
    if !database.address.is_postgres() {
        std::fs::write(database.address.to_string(), "").unwrap();
    }
    database.execute("CREATE TABLE jobs (theirs TEXT)").await;
    let error = Store::open(database.address.clone()).await.err().unwrap();
    assert!(error.to_string().contains("already exists"), "{error}");
    database.execute("DROP TABLE jobs").await;
    assert_eq!(database.open().await.repositories().await.unwrap(), []);
}

async fn a_lock_has_one_holder(database: &Database) {
    let (one, other) = (database.open().await, database.open().await);
    let lock = one.try_lock("a").await.unwrap().unwrap();
    assert!(one.try_lock("a").await.unwrap().is_none() && other.try_lock("a").await.unwrap().is_none());
    assert!(other.try_lock("b").await.unwrap().is_some());
    drop(lock);
    eventually(async || other.try_lock("a").await.unwrap()).await;
}

#[tokio::test]
async fn connections_that_the_server_has_ended_are_replaced_and_their_locks_lost() {
    let database = Database::postgres().await;
    let store = database.open().await;
    let mut lock = store.try_lock("a").await.unwrap().unwrap();
    store.register(&url("shop")).await.unwrap();
    let others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()";
    database.execute(&format!("SELECT pg_terminate_backend(pid) {others}")).await;
    lock.lost().await;
    assert_eq!(store.repositories().await.unwrap(), [url("shop")]);
}

#[tokio::test]
async fn a_wrong_password_is_refused_and_not_shown() {
    let url = format!("postgres://inquest:wrong-secret@{}", server_url().rsplit_once('@').unwrap().1);
    let error = Store::open(Address::postgres(&url).unwrap()).await.err().unwrap();
    assert!(
        matches!(error, Error::Refused { .. }) && !format!("{error} {error:?}").contains("secret"),
        "{error}"
    );
}

#[test]
fn no_spelling_of_a_url_shows_its_password() {
    for url in [
        "postgres://user:secret@h.test/db",
        "postgres://user:p@ss:secret@h.test/db",
        "postgres://user:12/secret@h.test/db",
        "postgres://user:p@secret/x@h.test/db",
        "postgres://user:p@secret?x@h.test/db",
        "postgres://user:p@secret#x@h.test/db",
        "postgres://user:secret/x@h.test/db",
        "postgres://h.test/db?password=secret",
        "mysql://user:secret@h.test/db",
        "host=h.test password=secret",
    ] {
        let shown =
            Address::postgres(url).map_or_else(|error| format!("{error} {error:?}"), |ok| ok.to_string());
        assert!(!shown.contains("secret") && shown.contains("postgres://"), "{shown}");
    }
}

#[tokio::test]
async fn a_silent_server_is_waited_for_once() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://inquest@{}/inquest", silent.local_addr().unwrap());
    let store = Store::open(Address::postgres(&url).unwrap()).await.unwrap();
    let first_poll = std::pin::pin!(store.repositories()).poll(&mut Context::from_waker(Waker::noop()));
    assert!(matches!(first_poll, Poll::Ready(Err(Error::Down { .. }))));
}

#[tokio::test]
async fn a_pooler_that_refuses_a_parameter_is_no_outage_and_the_error_gives_its_setting() {
    use std::io::{Read, Write};
    let pooler = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("postgres://inquest@{}/inquest?sslmode=disable", pooler.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut client, _) = pooler.accept().unwrap();
        assert!(client.read(&mut [0; 1024]).unwrap() > 0);
        // What PgBouncer 1.18 sends.
        let fields = b"SFATAL\0C08P01\0Munsupported startup parameter: extra_float_digits\0\0";
        client.write_all(&[b"E", &(fields.len() as u32 + 4).to_be_bytes()[..], fields].concat()).unwrap();
    });
    let error = Store::open(Address::postgres(&url).unwrap()).await.err().unwrap();
    assert!(error.to_string().contains("`ignore_startup_parameters = extra_float_digits`"), "{error}");
}

#[tokio::test]
async fn a_session_that_a_pooler_shares_is_named_as_the_cause() {
    use sqlx::{AnyConnection, Connection, Executor};
    sqlx::any::install_default_drivers();
    let mut session = AnyConnection::connect(&server_url()).await.unwrap();
    for sql in ["EXECUTE lost", "PREPARE twice AS SELECT 1; PREPARE twice AS SELECT 1"] {
        let error = Error::from(session.execute(sql).await.unwrap_err());
        assert!(error.to_string().contains("`pool_mode = session`"), "{error}");
    }
}
