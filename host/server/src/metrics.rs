//! What Prometheus is told. Every label comes from a fixed set, and none from a caller.

use std::time::Duration;

use axum::http::StatusCode;
use inquest_pipeline::trace::Trace;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

type Labelled<M> = Family<Vec<(&'static str, String)>, M>;

pub(crate) struct Metrics {
    registry: Registry,
    requests: Labelled<Counter>,
    request_seconds: Labelled<Histogram>,
    answers: Labelled<Counter>,
    stage_seconds: Labelled<Histogram>,
    tokens: Labelled<Counter>,
    running: Labelled<Gauge>,
    waiting: Labelled<Gauge>,
}

fn register<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register(name, help, metric.clone());
    metric
}

/// From 2 ms to about two minutes.
fn seconds() -> Labelled<Histogram> {
    Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.002, 4.0, 9)))
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("inquest");
        let all = &mut registry;
        Self {
            requests: register(all, "requests", "Requests, by route and status", Labelled::default()),
            request_seconds: register(all, "request_seconds", "Time until a reply starts", seconds()),
            answers: register(all, "answers", "Answers, by preset and outcome", Labelled::default()),
            stage_seconds: register(all, "stage_seconds", "Time in a stage, by role", seconds()),
            tokens: register(all, "model_tokens", "Tokens sent to models and received", Labelled::default()),
            running: register(all, "running", "Work under way, by lane", Labelled::default()),
            waiting: register(all, "waiting", "Work that waits its turn, by lane", Labelled::default()),
            registry,
        }
    }

    pub fn set_lane(&self, name: &str, running: usize, waiting: usize) {
        let labels = vec![("lane", name.to_owned())];
        self.running.get_or_create(&labels).set(running as i64);
        self.waiting.get_or_create(&labels).set(waiting as i64);
    }

    pub fn count_request(&self, route: &str, status: StatusCode, took: Duration) {
        let mut labels = vec![("route", route.to_owned())];
        self.request_seconds.get_or_create(&labels).observe(took.as_secs_f64());
        labels.push(("status", status.as_str().to_owned()));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn count_answer(&self, trace: &Trace) {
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
