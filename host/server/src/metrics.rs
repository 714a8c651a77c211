//! What Prometheus is told. Every label comes from a fixed set, and none from a caller.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request};
use axum::middleware::Next;
use axum::response::Response;
use inquest_pipeline::trace::Trace;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use crate::Service;
use crate::error::Refusal;

type By<M> = Family<Vec<(&'static str, String)>, M>;

pub(crate) struct Metrics {
    registry: Registry,
    requests: By<Counter>,
    request_seconds: By<Histogram>,
    answers: By<Counter>,
    stage_seconds: By<Histogram>,
    tokens: By<Counter>,
    running: By<Gauge>,
    waiting: By<Gauge>,
}

fn register<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

/// From 2 ms to about two minutes.
fn seconds() -> By<Histogram> {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.002, 4.0, 9)))
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("inquest");
        let all = &mut registry;
        Self {
            requests: register(all, "requests", "Requests, by route and status", By::default()),
            request_seconds: register(all, "request_seconds", "Time until a reply starts", seconds()),
            answers: register(all, "answers", "Answers, by preset and outcome", By::default()),
            stage_seconds: register(all, "stage_seconds", "Time in a stage, by role", seconds()),
            tokens: register(all, "model_tokens", "Tokens sent to models and received", By::default()),
            running: register(all, "running", "Work under way, by lane", By::default()),
            waiting: register(all, "waiting", "Work that waits its turn, by lane", By::default()),
            registry,
        }
    }

    /// The gauges of what runs and what waits in a lane.
    pub fn lane(&self, name: &str) -> (Gauge, Gauge) {
        let labels = vec![("lane", name.to_owned())];
        (self.running.get_or_create_owned(&labels), self.waiting.get_or_create_owned(&labels))
    }

    pub fn answered(&self, trace: &Trace) {
        let outcome = match (trace.reply.degraded, trace.reply.found) {
            (true, _) => "degraded",
            (false, true) => "found",
            (false, false) => "not_found",
        };
        self.answers
            .get_or_create(&vec![("preset", label(&trace.reply.preset)), ("outcome", outcome.into())])
            .inc();
        for stage in &trace.stages {
            let role = vec![("role", stage.role.to_string())];
            self.stage_seconds.get_or_create(&role).observe(stage.latency_ms as f64 / 1000.0);
            for (direction, tokens) in
                [("input", stage.usage.input_tokens), ("output", stage.usage.output_tokens)]
            {
                self.tokens.get_or_create(&vec![("direction", direction.into())]).inc_by(tokens.into());
            }
        }
    }

    pub fn text(&self) -> anyhow::Result<String> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}

/// The encoder writes a value as it is, and a preset is named after a file.
fn label(text: &str) -> String {
    text.replace(['"', '\\', '\n'], "_")
}

/// Counts each request, and reports those that failed through no fault of the caller.
pub(crate) async fn observe(
    service: axum::extract::State<Arc<Service>>,
    request: Request,
    next: Next,
) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let started = Instant::now();
    let response = next.run(request).await;
    if let Some(refusal) =
        response.extensions().get::<Refusal>().filter(|refusal| refusal.status.is_server_error())
    {
        (service.report)(&format!("{route}: {}", refusal.message));
    }
    let mut labels = vec![("route", route)];
    service.metrics.request_seconds.get_or_create(&labels).observe(started.elapsed().as_secs_f64());
    labels.push(("status", response.status().as_str().to_owned()));
    service.metrics.requests.get_or_create(&labels).inc();
    response
}
