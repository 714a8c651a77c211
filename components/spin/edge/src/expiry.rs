//! Says how long traces are kept, and how many.

use inquest_spin::{Refusal, clock, limit};
use uuid::Uuid;

const DAYS_WHEN_PUBLIC: u64 = 7;
const DAY_MS: u64 = 24 * 3600 * 1000;

pub struct Expiry {
    /// A trace from before this has expired. In milliseconds since 1970.
    oldest: Option<u64>,
    pub most_traces: Option<u64>,
}

impl Expiry {
    pub fn read() -> Result<Self, Refusal> {
        let days = limit("trace_days", Some(DAYS_WHEN_PUBLIC))?;
        let oldest = days.map(|days| now_ms().saturating_sub(days.saturating_mul(DAY_MS)));
        Ok(Self { oldest, most_traces: limit("most_traces", None)? })
    }

    pub fn keeps_all(&self) -> bool {
        self.oldest.is_none() && self.most_traces.is_none()
    }

    /// `timestamp` is a trace's.
    pub fn is_past(&self, timestamp: &str) -> bool {
        let asked =
            timestamp.parse::<jiff::Timestamp>().map_or(0, |time| time.as_millisecond().max(0) as u64);
        self.is_past_ms(asked)
    }

    pub fn is_past_ms(&self, asked: u64) -> bool {
        self.oldest.is_some_and(|oldest| asked <= oldest)
    }
}

/// It starts with the time, so that the store's keys alone say which traces are the oldest.
pub fn new_trace_id() -> String {
    let random = clock::random(10).try_into().expect("WASI gives as many bytes as it is asked for");
    uuid::Builder::from_unix_timestamp_millis(now_ms(), &random).into_uuid().to_string()
}

/// `None` for an id from an earlier release, which is all random.
pub fn time_of(trace_id: &str) -> Option<u64> {
    let id = Uuid::parse_str(trace_id).ok().filter(|id| id.get_version_num() == 7)?;
    Some((id.as_u128() >> 80) as u64)
}

fn now_ms() -> u64 {
    clock::since_epoch() / 1_000_000
}
