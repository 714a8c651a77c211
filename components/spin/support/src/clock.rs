//! Clocks and random bytes, which Rust's own library does not have on this target. Times are in nanoseconds.

use std::time::Duration;

use wasi::clocks::{monotonic_clock, wall_clock};

pub use monotonic_clock::now;
pub use wasi::random::random::get_random_bytes as random;

pub fn after(duration: Duration) -> u64 {
    now().saturating_add(duration.as_nanos().try_into().unwrap_or(u64::MAX))
}

pub fn elapsed_ms(since: u64) -> u64 {
    now().saturating_sub(since) / 1_000_000
}

pub fn since_epoch() -> u64 {
    let time = wall_clock::now();
    time.seconds.saturating_mul(1_000_000_000).saturating_add(time.nanoseconds.into())
}

pub fn sleep_until(instant: u64) {
    monotonic_clock::subscribe_instant(instant).block();
}
