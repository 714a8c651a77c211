//! How much a plugin may compute and hold.

use inquest_pipeline::preset::Limits;

/// A unit of fuel is one instruction. A current core runs about this many in a millisecond.
const FUEL_PER_MS: i64 = 4_000_000;

#[derive(Clone, Copy, PartialEq)]
pub struct Allowance {
    pub(super) cpu_ms: u32,
    pub(super) memory_mb: u32,
}

impl Allowance {
    pub fn of(limits: &Limits) -> Self {
        Self { cpu_ms: limits.cpu_ms, memory_mb: limits.memory_mb }
    }

    pub fn or_more(self, other: Self) -> Self {
        Self { cpu_ms: self.cpu_ms.max(other.cpu_ms), memory_mb: self.memory_mb.max(other.memory_mb) }
    }

    pub(super) fn fuel(self) -> i64 {
        i64::from(self.cpu_ms) * FUEL_PER_MS
    }
}
