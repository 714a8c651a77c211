//! Stops a guest that computes for too long or takes too much memory.

use std::time::Duration;

use inquest_pipeline::Stop;
use wasmtime::{Config, Engine, ResourceLimiter, Store, UpdateDeadline};

const TICK_MS: u32 = 20;
const MOST_TABLE_ENTRIES: usize = 1_000_000;

/// The address space that a memory takes beyond its size, where address space is limited.
const ROOM_TO_GROW: u64 = 64 << 20;

/// The system would not give a guest memory that its limit allows.
#[derive(Debug, thiserror::Error)]
#[error("the system has no memory for it ({0})")]
pub(crate) struct OutOfMemory(String);

/// wasmtime reserves 4 GB of address space for each memory, which spares the guest's code all bounds checks.
/// Under `ulimit -v` there is no room for that, so the code checks, and a memory moves when it grows.
pub(crate) fn fit_address_space(config: &mut Config) {
    #[cfg(unix)]
    let is_limited = rlimit::Resource::AS.get_soft().is_ok_and(|limit| limit != rlimit::INFINITY);
    #[cfg(not(unix))]
    let is_limited = false;
    if is_limited {
        config.memory_reservation(0).memory_guard_size(0).memory_reservation_for_growth(ROOM_TO_GROW);
    }
}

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
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        most: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if most.is_some_and(|declared| desired > declared) {
            return Ok(false);
        }
        self.bytes = self.bytes.saturating_add(desired.saturating_sub(current));
        self.permit(self.bytes.div_ceil(1 << 20) <= self.limit_mb as usize)
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(OutOfMemory(error.root_cause().to_string()).into())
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
    if let Some(out_of_memory) = error.downcast_ref::<OutOfMemory>() {
        return out_of_memory.to_string();
    }
    match (error.downcast_ref::<wasmtime::Trap>(), last_words) {
        (Some(wasmtime::Trap::UnreachableCodeReached), Some(words)) => {
            format!("it crashed: {}", words.replace('\n', " "))
        }
        _ => format!("it crashed: {}", error.root_cause()),
    }
}
