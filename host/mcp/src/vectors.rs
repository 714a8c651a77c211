//! Computes vectors in the background, so that later searches of a session are better and none waits.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{Arc, Mutex, PoisonError};

use inquest_engine::{Engine, Events, Repository};

#[derive(Default)]
pub(crate) struct Filler {
    started: Mutex<HashSet<String>>,
    /// One repository at a time, to leave the user some processors.
    turn: tokio::sync::Mutex<()>,
}

impl Filler {
    /// Once for each folder. A clone is left to `inquest index`, since indexing it again would fetch.
    pub fn start(self: &Arc<Self>, engine: &Engine, repository: &Repository) {
        let mut started = self.started.lock().unwrap_or_else(PoisonError::into_inner);
        if repository.is_remote || !started.insert(repository.name.clone()) {
            return;
        }
        let (filler, engine, name) = (self.clone(), engine.clone(), repository.name.clone());
        tokio::spawn(async move {
            let (_turn, quiet): (_, Events) = (filler.turn.lock().await, Arc::new(|_| {}));
            let fill = async {
                let opened = engine.index(Some(&name), None, &quiet).await?;
                engine.fill_vectors(Arc::new(opened), Arc::default(), &quiet).await
            };
            if let Err(error) = fill.await {
                writeln!(std::io::stderr(), "note: search works, but {name:?} got no vectors: {error:#}")
                    .ok();
            }
        });
    }
}
