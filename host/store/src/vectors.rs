//! The vectors that one host has computed, for the others to copy.

use std::collections::HashSet;

use crate::statement::Statement;
use crate::{Error, Store};

const KEYS_AT_ONCE: usize = 256;

/// The vectors of one repository that was added by URL, from one model.
pub struct SharedVectors {
    store: Store,
    identity: String,
    model: String,
}

impl Store {
    pub fn shared_vectors(&self, identity: &str, model: &str) -> SharedVectors {
        SharedVectors { store: self.clone(), identity: identity.to_owned(), model: model.to_owned() }
    }
}

impl SharedVectors {
    /// The vectors of those keys that have one, in any order.
    pub async fn get(&self, keys: &[u64]) -> Result<Vec<(u64, Vec<f32>)>, Error> {
        let mut found = Vec::new();
        for keys in keys.chunks(KEYS_AT_ONCE) {
            for (key, bytes) in
                self.store.rows::<(i64, Vec<u8>)>(self.for_keys("SELECT chunk, vector", keys)).await?
            {
                let vector = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
                found.push((key.cast_unsigned(), vector.collect()));
            }
        }
        Ok(found)
    }

    /// Keeps nothing for a repository that has been removed.
    pub async fn put(&self, vectors: &[(u64, Vec<f32>)]) -> Result<(), Error> {
        let insert = |(key, vector): &(u64, Vec<f32>)| {
            let insert = self.sql(
                "INSERT INTO vectors (identity, model, chunk, vector) SELECT $1, $2, $3, $4
                 WHERE EXISTS (SELECT 1 FROM repositories WHERE host = '' AND identity = $1)
                 ON CONFLICT (identity, model, chunk) DO UPDATE SET vector = excluded.vector",
            );
            insert.number(key.cast_signed()).bytes(vector.iter().flat_map(|x| x.to_le_bytes()).collect())
        };
        for vectors in vectors.chunks(KEYS_AT_ONCE) {
            let inserts = vectors.iter().map(insert).collect();
            self.store.atomically(inserts).await?;
        }
        Ok(())
    }

    /// Deletes the vectors of all keys that are not in `live`.
    pub async fn retain(&self, live: &HashSet<u64>) -> Result<(), Error> {
        let all: Vec<(i64,)> =
            self.store.rows(self.sql("SELECT chunk FROM vectors WHERE identity = $1 AND model = $2")).await?;
        let dead: Vec<u64> =
            all.iter().map(|(key,)| key.cast_unsigned()).filter(|key| !live.contains(key)).collect();
        for keys in dead.chunks(KEYS_AT_ONCE) {
            self.store.run(self.for_keys("DELETE", keys)).await?;
        }
        Ok(())
    }

    fn for_keys(&self, verb: &str, keys: &[u64]) -> Statement {
        let places: Vec<String> = (3..3 + keys.len()).map(|place| format!("${place}")).collect();
        let sql = format!(
            "{verb} FROM vectors WHERE identity = $1 AND model = $2 AND chunk IN ({})",
            places.join(", ")
        );
        keys.iter().fold(self.sql(&sql), |statement, key| statement.number(key.cast_signed()))
    }

    fn sql(&self, sql: &str) -> Statement {
        self.store.sql(sql).texts(&[&self.identity, &self.model])
    }
}
