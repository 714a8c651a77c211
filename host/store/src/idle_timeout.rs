//! Gives up on a server that says nothing.
//!
//! A plain timeout would also count this process's own work, such as hashing a password, and so
//! take a busy host for a database that is down.

use std::future::poll_fn;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use tokio::time::{Instant, sleep};

/// A waker that records that the work was woken, as it is when the server sends something. The task is
/// also woken by the timer, which must not count.
struct Listener {
    heard: Arc<AtomicBool>,
    task: Waker,
}

impl Wake for Listener {
    fn wake(self: Arc<Self>) {
        self.heard.store(true, Ordering::SeqCst);
        self.task.wake_by_ref();
    }
}

/// Fails once `work` has gone `timeout` without being woken.
pub(crate) async fn with_idle_timeout<T>(
    timeout: Duration,
    work: impl Future<Output = sqlx::Result<T>>,
) -> sqlx::Result<T> {
    let mut work = pin!(work);
    let mut timer = pin!(sleep(timeout));
    let heard = Arc::new(AtomicBool::new(true));
    poll_fn(|context| {
        let was_heard = heard.swap(false, Ordering::SeqCst);
        let listener =
            Waker::from(Arc::new(Listener { heard: heard.clone(), task: context.waker().clone() }));
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&listener)) {
            return Poll::Ready(outcome);
        }
        if was_heard {
            timer.as_mut().reset(Instant::now() + timeout);
        }
        timer.as_mut().poll(context).map(|()| {
            let message = format!("no answer in {} seconds", timeout.as_secs());
            Err(io::Error::new(io::ErrorKind::TimedOut, message).into())
        })
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_of_our_own_is_no_silence() {
        let timeout = Duration::from_millis(20);
        let busy = async {
            for _ in 0..3 {
                std::thread::sleep(2 * timeout);
                tokio::task::yield_now().await;
            }
            Ok(())
        };
        assert!(with_idle_timeout(timeout, busy).await.is_ok());
        assert!(with_idle_timeout::<()>(timeout, std::future::pending()).await.is_err());
    }
}
