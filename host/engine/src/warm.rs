//! Keeps registered repositories open between the requests of a long-lived process.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::corpus::Member;
use crate::jobs::held;
use crate::{Corpus, Engine, Events, Fault};

/// How long a snapshot is used before its repository is looked at again.
const FRESH_FOR: Duration = Duration::from_secs(1);
/// A repository that nobody asks about is closed after this long.
const KEPT_FOR: Duration = Duration::from_secs(600);
const MOST_REPOSITORIES: usize = 10;

type Slot = Arc<tokio::sync::Mutex<Option<(Instant, Member)>>>;

#[derive(Default)]
pub(crate) struct Warm(Mutex<HashMap<String, Slot>>);

impl Warm {
    fn slot(&self, name: &str) -> Slot {
        let mut slots = held(&self.0);
        let is_idle = |slot: &Slot| {
            let idle = |kept: &Option<(Instant, Member)>| {
                kept.as_ref().is_none_or(|(opened, _)| opened.elapsed() > KEPT_FOR)
            };
            Arc::strong_count(slot) == 1 && slot.try_lock().is_ok_and(|kept| idle(&kept))
        };
        slots.retain(|_, slot| !is_idle(slot));
        slots.entry(name.to_owned()).or_default().clone()
    }

    /// Makes the next request open the repository anew.
    pub(crate) fn forget(&self, name: &str) {
        held(&self.0).remove(name);
    }
}

impl Engine {
    /// Opens repositories by their registered names alone, so that a remote caller cannot name a
    /// path or a URL. Requests that come close together share a snapshot.
    pub async fn registered_corpus(&self, names: &[String], events: &Events) -> Result<Arc<Corpus>> {
        check_count(names.len())?;
        let mut members = Vec::new();
        for name in names {
            members.push(self.warm_member(name, events).await?);
        }
        Ok(Corpus::of(members))
    }

    pub(crate) async fn warm_member(&self, name: &str, events: &Events) -> Result<Member> {
        let slot = self.0.warm.slot(name);
        let mut kept = slot.lock().await;
        let member = match kept.take().filter(|(opened, _)| opened.elapsed() < FRESH_FOR) {
            Some(fresh) => fresh,
            None => {
                let member = self.member(self.open_registered(name, events).await?).await?;
                (Instant::now(), member)
            }
        };
        Ok(kept.insert(member).1.clone())
    }
}

pub(crate) fn check_count(repositories: usize) -> Result<(), Fault> {
    if !(1..=MOST_REPOSITORIES).contains(&repositories) {
        return Err(Fault::Invalid(format!("name from 1 to {MOST_REPOSITORIES} repositories")));
    }
    Ok(())
}
