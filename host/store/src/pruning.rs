//! Deletes old traces, and gives their space back.

use crate::packing::pack;
use crate::statement::Statement;
use crate::{Error, Store};

/// Few enough that no other statement waits long for them.
const DELETED_AT_ONCE: u32 = 200;
const PACKED_AT_ONCE: u32 = 32;

impl Store {
    /// `timestamp` is RFC 3339, in UTC. Returns how many were deleted.
    pub async fn delete_traces_before(&self, timestamp: &str) -> Result<usize, Error> {
        self.delete_traces("timestamp < $1", |delete| delete.text(timestamp)).await
    }

    /// Returns how many were deleted.
    pub async fn keep_latest_traces(&self, kept: u32) -> Result<usize, Error> {
        let select = self.sql("SELECT sequence FROM traces ORDER BY sequence DESC LIMIT 1 OFFSET $1");
        let Some((last,)) = self.rows::<(i64,)>(select.number(kept)).await?.pop() else { return Ok(0) };
        self.delete_traces("sequence <= $1", |delete| delete.number(last)).await
    }

    async fn delete_traces(
        &self,
        condition: &str,
        bind: impl Fn(Statement) -> Statement,
    ) -> Result<usize, Error> {
        let delete = format!(
            "DELETE FROM traces WHERE sequence IN
             (SELECT sequence FROM traces WHERE {condition} LIMIT $2 {{skip_locked}}) RETURNING sequence"
        );
        let mut deleted = 0;
        loop {
            match self.atomically(vec![bind(self.sql(&delete)).number(DELETED_AT_ONCE)]).await?.len() {
                0 => return Ok(deleted),
                more => deleted += more,
            }
        }
    }

    /// Packs the traces that an earlier release stored as text, and returns how many there were.
    pub async fn pack_traces(&self) -> Result<usize, Error> {
        let select =
            "SELECT sequence, body FROM traces WHERE sequence > $1 AND body <> '' ORDER BY sequence LIMIT $2";
        let mut packed = 0;
        let mut done_up_to = 0;
        loop {
            let rows: Vec<(i64, String)> =
                self.rows(self.sql(select).number(done_up_to).number(PACKED_AT_ONCE)).await?;
            let Some((last, _)) = rows.last() else { return Ok(packed) };
            done_up_to = *last;
            packed += rows.len();
            // SQLite gives the number of a deleted row to the next one, which is packed already.
            let update = "UPDATE traces SET packed = $1, body = '' WHERE sequence = $2 AND body <> ''";
            let updates =
                rows.iter().map(|(sequence, body)| self.sql(update).bytes(pack(body)).number(*sequence));
            self.atomically(updates.collect()).await?;
        }
    }

    /// SQLite's file shrinks. PostgreSQL keeps most of the space for new traces, since giving it all back would
    /// lock every host out of the table.
    pub async fn vacuum(&self) -> Result<(), Error> {
        self.connections.run_long(if self.address().is_postgres() { "VACUUM traces" } else { "VACUUM" }).await
    }

    /// How many traces there are, and the bytes of SQLite's file or of PostgreSQL's table.
    pub async fn count_traces(&self) -> Result<(u64, u64), Error> {
        let size = if self.address().is_postgres() {
            "pg_total_relation_size('traces')"
        } else {
            "(SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size())"
        };
        let select = self.sql(&format!("SELECT count(*), {size} FROM traces"));
        let (traces, bytes): (i64, i64) = self.rows(select).await?.pop().unwrap_or_default();
        Ok((traces.unsigned_abs(), bytes.unsigned_abs()))
    }
}
