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

/// Notes that the work had reason to go on, whatever else wakes its task.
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

/// Fails once `work` has waited `patience` for one thing.
pub(crate) async fn unless_silent<T>(
    patience: Duration,
    work: impl Future<Output = sqlx::Result<T>>,
) -> sqlx::Result<T> {
    let (mut work, mut timer, heard) = (pin!(work), pin!(sleep(patience)), Arc::new(AtomicBool::new(true)));
    poll_fn(|context| {
        let was_heard = heard.swap(false, Ordering::SeqCst);
        let listener =
            Waker::from(Arc::new(Listener { heard: heard.clone(), task: context.waker().clone() }));
        if let Poll::Ready(outcome) = work.as_mut().poll(&mut Context::from_waker(&listener)) {
            return Poll::Ready(outcome);
        }
        if was_heard {
            timer.as_mut().reset(Instant::now() + patience);
        }
        timer.as_mut().poll(context).map(|()| {
            let message = format!("no answer in {} seconds", patience.as_secs());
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
        let patience = Duration::from_millis(20);
        let busy = async {
            for _ in 0..3 {
                std::thread::sleep(2 * patience);
                tokio::task::yield_now().await;
            }
            Ok(())
        };
        assert!(unless_silent(patience, busy).await.is_ok());
        assert!(unless_silent::<()>(patience, std::future::pending()).await.is_err());
    }
}
