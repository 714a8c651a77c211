//! Tells a client that asked for progress what a call is doing.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use inquest_operations::{Event, Events};
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::watch;

/// The least time between two notifications. What happens meanwhile is skipped.
const PAUSE: Duration = Duration::from_millis(200);
/// A model or the graph's program says nothing while it works, and clients give up on a silent call.
const HEARTBEAT: Duration = Duration::from_secs(2);

/// Where the engine sends its events, and the work of passing them on, which is dropped with the call.
pub(crate) fn channel(
    context: &RequestContext<RoleServer>,
) -> (Events, impl Future<Output = Infallible> + use<>) {
    let (sender, mut latest) = watch::channel("Working".to_owned());
    let events: Events = Arc::new(move |event| {
        sender.send_replace(match event {
            Event::Cloning(line) => line.to_owned(),
            Event::Indexing { repository, done, total } => {
                format!("Indexing {repository}: {done} of {total}")
            }
            Event::StageStarted { stage, .. } => format!("Running the {stage}"),
            Event::LookedUp { look_up, .. } => format!("Looked up: {} {}", look_up.tool, look_up.target),
            _ => return,
        });
    });
    let token = context.meta.get_progress_token();
    let peer = context.peer.clone();
    let started = Instant::now();
    let reporting = async move {
        if let Some(token) = token {
            while !matches!(tokio::time::timeout(HEARTBEAT, latest.changed()).await, Ok(Err(_))) {
                // The total is unknown and the figure has to rise, so it is the seconds so far.
                let update = ProgressNotificationParam::new(token.clone(), started.elapsed().as_secs_f64());
                let message = latest.borrow_and_update().clone();
                peer.notify_progress(update.with_message(message)).await.ok();
                tokio::time::sleep(PAUSE).await;
            }
        }
        std::future::pending().await
    };
    (events, reporting)
}
