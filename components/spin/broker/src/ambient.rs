//! The clocks, random bytes and printing that the seal builds its WASI from.

use inquest_pipeline::Broker;
use inquest_spin::clock;

use crate::bindings::Exported;
use crate::bindings::exports::inquest::edge::ambient;
use crate::stage::Stage;

impl ambient::Guest for Exported {
    fn monotonic() -> u64 {
        clock::now()
    }

    fn since_epoch() -> u64 {
        clock::since_epoch()
    }

    fn sleep_until(instant: u64) {
        if let Some(Ok(deadline)) = Stage::with(|stage| stage.check_running().map(|()| stage.deadline)) {
            clock::sleep_until(instant.min(deadline));
        }
    }

    fn random(length: u64) -> Vec<u8> {
        // The meter does not see this work, so a stage that goes on asking after its time is stopped.
        Stage::with(|stage| stage.check_running().ok());
        clock::random(length.min(Broker::MOST_RANDOM_BYTES))
    }

    fn print(is_error: bool, bytes: Vec<u8>) {
        Stage::with(|stage| {
            stage.check_running().ok();
            let printed = &mut stage.printed[usize::from(is_error)];
            let room = Broker::MOST_PRINTED_BYTES.saturating_sub(printed.len());
            printed.extend(bytes.into_iter().take(room));
        });
    }
}
