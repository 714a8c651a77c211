//! What is logged of each git. It is a program of its own, because a subscriber is set for a whole process.

use std::fmt::Debug;
use std::sync::Mutex;

use inquest_git::Remote;
use inquest_stand_in::{Reply, Server};
use tokio_util::sync::CancellationToken;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Every field of every event, as `name=value`.
static FIELDS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl Subscriber for Recorder {
    fn event(&self, event: &Event<'_>) {
        event.record(&mut |field: &Field, value: &dyn Debug| {
            FIELDS.lock().unwrap().push(format!("{field}={value:?}"))
        });
    }

    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_git_is_logged_with_its_subcommand_and_duration_and_nothing_of_its_url() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(|_| Reply::text(404, ""));
    let remote = Remote::parse(&format!("{}/shop", server.url().replace("://", "://user:secret@"))).unwrap();
    remote.sync(&folder.path().join("clone"), None, None, &|_| {}, &CancellationToken::new()).unwrap_err();

    let logged = FIELDS.lock().unwrap().join(" ");
    assert!(logged.contains("subcommand=\"ls-remote\" duration_ms="), "{logged}");
    assert!(!logged.contains("secret") && !logged.contains("shop"), "{logged}");
}
