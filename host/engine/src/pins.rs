//! Holds the snapshots that an edge's questions are reading, while their repositories move on.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::corpus::Member;
use crate::jobs::held;
use crate::warm::check_count;
use crate::{Corpus, Engine, Events, Fault};

/// Since it was last read. A stage may wait this long for its model.
const KEPT_FOR: Duration = Duration::from_secs(900);
const MOST_SNAPSHOTS: usize = 64;

/// A repository's name, and the fingerprint of one of its snapshots.
type Key = (String, String);

#[derive(Default)]
pub(crate) struct Pins(Mutex<HashMap<Key, (Instant, Member)>>);

impl Pins {
    pub(crate) fn hold(&self, member: &Member) -> Key {
        let key = (member.0.repository.name.clone(), format!("{:016x}", member.0.snapshot.fingerprint()));
        let mut pins = held(&self.0);
        pins.insert(key.clone(), (Instant::now(), member.clone()));
        let oldest = pins.iter().min_by_key(|(_, (read, _))| *read).map(|(key, _)| key.clone());
        if let Some(oldest) = oldest.filter(|_| pins.len() > MOST_SNAPSHOTS) {
            pins.remove(&oldest);
        }
        key
    }

    fn get(&self, key: &Key) -> Option<Member> {
        let mut pins = held(&self.0);
        let (read, member) = pins.get_mut(key)?;
        *read = Instant::now();
        Some(member.clone())
    }

    /// A snapshot that is held keeps its deleted segments on the disk.
    pub(crate) fn release_idle(&self) {
        held(&self.0).retain(|_, (read, _)| read.elapsed() < KEPT_FOR);
    }

    pub(crate) fn release(&self, repository: &str) {
        held(&self.0).retain(|(name, _), _| name != repository);
    }
}

impl Engine {
    /// A host that did not open the question, or has restarted, can go on if it has the same files.
    pub(crate) async fn pinned_corpus(&self, snapshots: &[Key]) -> Result<Arc<Corpus>> {
        check_count(snapshots.len())?;
        let (pins, silence): (_, Events) = (&self.0.pins, Arc::new(|_| {}));
        let mut members = Vec::new();
        for key @ (name, _) in snapshots {
            let member = match pins.get(key) {
                Some(member) => member,
                None => {
                    let member = self.warm_member(name, &silence).await?;
                    ensure!(
                        pins.hold(&member) == *key,
                        Fault::Conflict(format!("{name} changed while the question was answered; ask again"))
                    );
                    member
                }
            };
            members.push(member);
        }
        Ok(Corpus::of(members))
    }
}
