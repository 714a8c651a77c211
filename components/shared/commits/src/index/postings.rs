//! For each term, the commits whose messages have it. A question decodes only the lists of its own terms.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting {
    /// An index into the log's entries.
    pub commit: u32,
    pub is_in_subject: bool,
}

/// Lists by the key of their term, in any order.
pub type Unpacked = BTreeMap<u32, Vec<Posting>>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Postings {
    /// Each term's key, sorted, with where its list starts in `lists`.
    starts: Vec<(u32, usize)>,
    /// Each list is postcard's form of the steps from one commit to the next.
    #[serde(deserialize_with = "at_once")]
    lists: Vec<u8>,
}

/// Serde would read the bytes one at a time.
fn at_once<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<u8>, D::Error> {
    <&[u8]>::deserialize(input).map(<[u8]>::to_vec)
}

impl Postings {
    pub fn pack(unpacked: Unpacked) -> Postings {
        let mut packed = Postings::default();
        for (key, mut postings) in unpacked.into_iter().filter(|(_, postings)| !postings.is_empty()) {
            postings.sort_unstable();
            let mut previous = 0;
            let step = |posting: &Posting| {
                let distance = posting.commit - std::mem::replace(&mut previous, posting.commit);
                distance * 2 + u32::from(posting.is_in_subject)
            };
            let steps: Vec<u32> = postings.iter().map(step).collect();
            packed.starts.push((key, packed.lists.len()));
            packed.lists.extend(postcard::to_stdvec(&steps).expect("numbers can be written to memory"));
        }
        packed
    }

    pub fn unpack(&self) -> Unpacked {
        self.starts.iter().map(|&(key, start)| (key, self.list_at(start))).collect()
    }

    /// The newest commit first.
    pub fn of(&self, key: u32) -> Vec<Posting> {
        let place = self.starts.binary_search_by_key(&key, |(key, _)| *key);
        place.map_or_else(|_| Vec::new(), |place| self.list_at(self.starts[place].1))
    }

    fn list_at(&self, start: usize) -> Vec<Posting> {
        let steps: Vec<u32> = postcard::from_bytes(&self.lists[start..]).unwrap_or_default();
        let mut commit = 0;
        let posting = |step: u32| {
            commit += step / 2;
            Posting { commit, is_in_subject: step % 2 == 1 }
        };
        steps.into_iter().map(posting).collect()
    }
}
