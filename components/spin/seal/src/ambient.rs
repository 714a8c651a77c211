//! Real clocks and random numbers, by way of the broker.

use crate::Seal;
use crate::exports::wasi::clocks::wall_clock::Datetime;
use crate::exports::wasi::clocks::{monotonic_clock, wall_clock};
use crate::exports::wasi::io::poll::Pollable;
use crate::exports::wasi::random::{insecure, insecure_seed, random};
use crate::inquest::edge::ambient;
use crate::io::Alarm;

const SECOND: u64 = 1_000_000_000;

impl monotonic_clock::Guest for Seal {
    fn now() -> u64 {
        ambient::monotonic()
    }

    fn resolution() -> u64 {
        1
    }

    fn subscribe_instant(instant: u64) -> Pollable {
        Pollable::new(Alarm(instant))
    }

    fn subscribe_duration(duration: u64) -> Pollable {
        Self::subscribe_instant(ambient::monotonic().saturating_add(duration))
    }
}

impl wall_clock::Guest for Seal {
    fn now() -> Datetime {
        let now = ambient::since_epoch();
        Datetime { seconds: now / SECOND, nanoseconds: (now % SECOND) as u32 }
    }

    fn resolution() -> Datetime {
        Datetime { seconds: 0, nanoseconds: 1 }
    }
}

fn number() -> u64 {
    ambient::random(8).into_iter().fold(0, |number, byte| (number << 8) | u64::from(byte))
}

impl random::Guest for Seal {
    fn get_random_bytes(length: u64) -> Vec<u8> {
        ambient::random(length)
    }

    fn get_random_u64() -> u64 {
        number()
    }
}

impl insecure::Guest for Seal {
    fn get_insecure_random_bytes(length: u64) -> Vec<u8> {
        ambient::random(length)
    }

    fn get_insecure_random_u64() -> u64 {
        number()
    }
}

impl insecure_seed::Guest for Seal {
    fn insecure_seed() -> (u64, u64) {
        (number(), number())
    }
}
