//! Stores the versions of a file together, each as its difference from the one before it in the list.

use std::collections::HashMap;
use std::io;

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::{Deserialize, Serialize};

use super::items::Item;
use super::table::{Table, damaged};
use crate::blobs::{BlobId, Objects};

/// Reading one version unpacks its whole block, and applies each difference up to its own.
const MOST_VERSIONS: usize = 48;
const MOST_BYTES: usize = 1 << 20;
const MOST_BLOCKS_KEPT: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub struct Block {
    versions: Vec<(BlobId, Vec<Step>)>,
    /// While it is written: the text that was added last, and how much new text all the steps hold.
    #[serde(skip)]
    last: String,
    #[serde(skip)]
    bytes: usize,
}

/// In bytes of the version before. What follows the last step is kept.
#[derive(Serialize, Deserialize)]
struct Step {
    kept: usize,
    removed: usize,
    added: String,
}

impl Block {
    pub fn add(&mut self, id: BlobId, text: String) {
        let steps = steps(&self.last, &text);
        self.bytes += steps.iter().map(|step| step.added.len()).sum::<usize>();
        self.versions.push((id, steps));
        self.last = text;
    }

    pub fn is_full(&self) -> bool {
        self.versions.len() >= MOST_VERSIONS || self.bytes >= MOST_BYTES.max(self.last.len() * 2)
    }

    pub fn ids(&self) -> Vec<BlobId> {
        self.versions.iter().map(|(id, _)| *id).collect()
    }

    /// `None` if the block is damaged.
    fn text(&self, wanted: BlobId) -> Option<Vec<u8>> {
        let (mut before, mut text) = (Vec::new(), Vec::new());
        for (id, steps) in &self.versions {
            std::mem::swap(&mut before, &mut text);
            text.clear();
            let mut rest = before.as_slice();
            for Step { kept, removed, added } in steps {
                let (same, after) = rest.split_at_checked(*kept)?;
                text.extend_from_slice(same);
                text.extend_from_slice(added.as_bytes());
                rest = after.get(*removed..)?;
            }
            text.extend_from_slice(rest);
            if *id == wanted {
                return Some(text);
            }
        }
        None
    }
}

fn steps(old: &str, new: &str) -> Vec<Step> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let bytes = |start: u32, end: u32| old[start as usize..end as usize].iter().map(|line| line.len()).sum();
    let mut done = 0;
    let step = |imara_diff::Hunk { before, after }| Step {
        kept: bytes(std::mem::replace(&mut done, before.end), before.start),
        removed: bytes(before.start, before.end),
        added: new[after.start as usize..after.end as usize].concat(),
    };
    Diff::compute(Algorithm::Histogram, &input).hunks().map(step).collect()
}

pub(super) struct StoredVersions {
    table: Table,
    /// By where they start.
    blocks: HashMap<usize, Block>,
}

impl StoredVersions {
    pub fn new(table: Table) -> Self {
        Self { table, blocks: HashMap::new() }
    }
}

impl Objects for StoredVersions {
    fn read(&mut self, id: BlobId) -> io::Result<Option<Vec<u8>>> {
        let Some(place) = self.table.find(&Item::Blob(id))? else { return Ok(None) };
        let start = place.start;
        if !self.blocks.contains_key(&start) {
            if self.blocks.len() >= MOST_BLOCKS_KEPT {
                self.blocks.clear();
            }
            self.blocks.insert(start, self.table.read(place)?);
        }
        self.blocks[&start].text(id).map(Some).ok_or_else(damaged)
    }

    fn at_head(&mut self, path: &str) -> io::Result<Option<(BlobId, Vec<u8>)>> {
        let Some(id) = self.table.get(&Item::AtHead(path))? else { return Ok(None) };
        Ok(self.read(id)?.map(|bytes| (id, bytes)))
    }
}

#[test]
fn every_version_of_a_block_comes_back_as_it_went_in() {
    let texts = ["a\nb\nc\n", "a\nB\nc\nd", "", "größe\r\nc\n", "c\nc\ngröße\r\n", "c\nc\ngröße\r\n"];
    let id = |number: usize| BlobId::parse(&format!("{:016x}", number + 1)).unwrap();
    let mut block = Block::default();
    for (number, text) in texts.iter().enumerate() {
        block.add(id(number), (*text).to_owned());
    }
    for (number, text) in texts.iter().enumerate() {
        assert_eq!(block.text(id(number)).unwrap(), text.as_bytes());
    }
    assert_eq!(block.text(id(texts.len())), None);
}
