//! Streams that are closed or that print, and waiting, which is only ever for a clock.

use crate::exports::wasi::io::poll::{Pollable, PollableBorrow};
use crate::exports::wasi::io::streams::{InputStreamBorrow, StreamError};
use crate::exports::wasi::io::{error, poll, streams};
use crate::inquest::edge::ambient;
use crate::{Never, Seal, never};

/// What a writer is told that it has room for.
const ROOM: u64 = 64 << 10;

/// A pollable that becomes ready at this instant of the monotonic clock.
pub struct Alarm(pub u64);

pub struct Closed;

pub struct Printer {
    pub is_error: bool,
}

impl error::Guest for Seal {
    type Error = Never;
}

never!(error::GuestError { to_debug_string() -> String; });

impl poll::Guest for Seal {
    type Pollable = Alarm;

    fn poll(alarms: Vec<PollableBorrow<'_>>) -> Vec<u32> {
        let instants = Vec::from_iter(alarms.iter().map(|alarm| alarm.get::<Alarm>().0));
        let first = instants.iter().copied().min().unwrap_or_default();
        poll::GuestPollable::block(&Alarm(first));
        let now = ambient::monotonic().max(first);
        (0..).zip(instants).filter(|(_, instant)| *instant <= now).map(|(place, _)| place).collect()
    }
}

impl poll::GuestPollable for Alarm {
    fn ready(&self) -> bool {
        self.0 <= ambient::monotonic()
    }

    fn block(&self) {
        if !self.ready() {
            ambient::sleep_until(self.0);
        }
    }
}

impl streams::Guest for Seal {
    type InputStream = Closed;
    type OutputStream = Printer;
}

/// Methods that each give the same result, whatever they are asked.
macro_rules! always {
    ($result:expr; $($method:ident($($argument:ty),*) -> $value:ty;)*) => {
        $(fn $method(&self, $(_: $argument),*) -> Result<$value, StreamError> {
            $result
        })*
    };
}

impl streams::GuestInputStream for Closed {
    always! {
        Err(StreamError::Closed);
        read(u64) -> Vec<u8>;
        blocking_read(u64) -> Vec<u8>;
        skip(u64) -> u64;
        blocking_skip(u64) -> u64;
    }

    fn subscribe(&self) -> Pollable {
        Pollable::new(Alarm(0))
    }
}

impl streams::GuestOutputStream for Printer {
    always! {
        Ok(());
        flush() -> ();
        blocking_flush() -> ();
        write_zeroes(u64) -> ();
        blocking_write_zeroes_and_flush(u64) -> ();
    }

    always! {
        Err(StreamError::Closed);
        splice(InputStreamBorrow<'_>, u64) -> u64;
        blocking_splice(InputStreamBorrow<'_>, u64) -> u64;
    }

    fn check_write(&self) -> Result<u64, StreamError> {
        Ok(ROOM)
    }

    fn write(&self, bytes: Vec<u8>) -> Result<(), StreamError> {
        ambient::print(self.is_error, &bytes);
        Ok(())
    }

    fn blocking_write_and_flush(&self, bytes: Vec<u8>) -> Result<(), StreamError> {
        self.write(bytes)
    }

    fn subscribe(&self) -> Pollable {
        Pollable::new(Alarm(0))
    }
}
