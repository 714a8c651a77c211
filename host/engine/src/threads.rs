//! Keeps work that blocks or computes away from the async threads, and stops it when nobody waits for it.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use inquest_corpus::Fault;
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

const FAILED: &str = "an internal task failed; please report this";
/// How long the end of the process waits for git to be killed and for finished vectors to be saved.
const GRACE: Duration = Duration::from_secs(3);

static PROCESS_IS_ENDING: LazyLock<CancellationToken> = LazyLock::new(CancellationToken::new);
static CANCELLABLE_WORK: LazyLock<TaskTracker> = LazyLock::new(TaskTracker::new);

/// Call it before the process ends, so that no program that it started outlives it.
pub async fn stop_all_work() {
    PROCESS_IS_ENDING.cancel();
    CANCELLABLE_WORK.close();
    tokio::time::timeout(GRACE, CANCELLABLE_WORK.wait()).await.ok();
}

/// For short work that blocks, such as reading the index.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let span = tracing::Span::current();
    tokio::task::spawn_blocking(move || span.in_scope(work)).await.context(FAILED)?
}

/// For long work that blocks, such as waiting on git. Its token is cancelled when this future is dropped.
pub(crate) async fn cancellable<T: Send + 'static>(
    work: impl FnOnce(&CancellationToken) -> Result<T> + Send + 'static,
) -> Result<T> {
    let cancellation = PROCESS_IS_ENDING.child_token();
    let _cancel_on_drop = cancellation.clone().drop_guard();
    let running = CANCELLABLE_WORK.token();
    blocking(move || {
        let _running = running;
        work(&cancellation)
    })
    .await
}

/// For a future that computes for long between its waits. It is dropped when this one is.
///
/// The thread is not one of tokio's pool: such a future waits for that pool, so enough of them would fill it
/// and wait for ever.
pub(crate) async fn on_own_thread<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    let cancellation = PROCESS_IS_ENDING.child_token();
    let _cancel_on_drop = cancellation.clone().drop_guard();
    let running = CANCELLABLE_WORK.token();
    let runtime = Handle::current();
    let span = tracing::Span::current();
    let (sender, receiver) = oneshot::channel();
    let drive = move || {
        let _running = running;
        let outcome = span.in_scope(|| runtime.block_on(cancellation.run_until_cancelled(work)));
        sender.send(outcome.unwrap_or_else(|| Err(Fault::cancelled().into()))).ok();
    };
    std::thread::Builder::new().spawn(drive).context("cannot start a thread; try again")?;
    receiver.await.context(FAILED)?
}

/// Nothing that the engine keeps in a mutex is left half changed by a panic.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
