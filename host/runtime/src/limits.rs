//! Stops a guest that computes for too long or takes too much memory.

use std::time::Duration;

use inquest_pipeline::Stop;
use wasmtime::{Engine, ResourceLimiter, Store, UpdateDeadline};

const TICK_MS: u32 = 20;
const MOST_TABLE_ENTRIES: usize = 1_000_000;

/// Ticks for as long as the engine lives.
pub(crate) fn start_clock(engine: &Engine) -> std::io::Result<()> {
    let engine = engine.weak();
    let clock = std::thread::Builder::new().name("wasm-clock".to_owned()).spawn(move || {
        while engine.upgrade().map(|engine| engine.increment_epoch()).is_some() {
            std::thread::sleep(Duration::from_millis(TICK_MS.into()));
        }
    });
    clock.map(drop)
}

/// Gives the guest `cpu_ms` from now. Only ticks that find it running are counted, since a plain
/// deadline would also charge it for waiting on a model. `on_tick` says how it goes on.
pub(crate) fn allow_cpu<T>(store: &mut Store<T>, cpu_ms: u32, on_tick: fn(u64) -> UpdateDeadline) {
    let mut ticks_left = cpu_ms.div_ceil(TICK_MS);
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(move |_| {
        ticks_left = ticks_left.checked_sub(1).ok_or(Stop::Cpu(cpu_ms))?;
        Ok(on_tick(1))
    });
}

/// Bounds all of a store's memories together, since a component may have many.
pub(crate) struct Memory {
    limit_mb: u32,
    bytes: usize,
    table_entries: usize,
}

impl Memory {
    pub fn new(limit_mb: u32) -> Self {
        Self { limit_mb, bytes: 0, table_entries: 0 }
    }

    /// An error and not `false`, which the guest would turn into a trap that gives no reason.
    fn permit(&self, within: bool) -> wasmtime::Result<bool> {
        if within { Ok(true) } else { Err(Stop::Memory(self.limit_mb).into()) }
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.bytes = self.bytes.saturating_add(desired.saturating_sub(current));
        self.permit(self.bytes.div_ceil(1 << 20) <= self.limit_mb as usize)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.table_entries = self.table_entries.saturating_add(desired.saturating_sub(current));
        self.permit(self.table_entries <= MOST_TABLE_ENTRIES)
    }
}

/// Why a guest stopped, in a line. `last_words` is its last logged error, which tells of a panic.
pub(crate) fn explain(error: &wasmtime::Error, last_words: Option<&str>) -> String {
    if let Some(stop) = error.downcast_ref::<Stop>() {
        return stop.to_string();
    }
    match (error.downcast_ref::<wasmtime::Trap>(), last_words) {
        (Some(wasmtime::Trap::UnreachableCodeReached), Some(words)) => {
            format!("it crashed: {}", words.replace('\n', " "))
        }
        _ => format!("it crashed: {}", error.root_cause()),
    }
}
