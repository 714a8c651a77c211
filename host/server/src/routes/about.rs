//! What the server says of itself.

use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Shared;
use crate::error::Refusal;
use crate::guard::Access;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    status: &'static str,
    version: &'static str,
}

/// Whether the server is up. It needs no token.
#[utoipa::path(get, path = "/health", responses((status = OK, body = Health)), security(()))]
pub(super) async fn health() -> Json<Health> {
    Json(Health { status: "ok", version: VERSION })
}

#[derive(Serialize, ToSchema)]
pub(super) struct Caller {
    access: Access,
    version: &'static str,
}

/// What the caller's token allows.
#[utoipa::path(get, path = "/api/access", responses((status = OK, body = Caller)))]
pub(super) async fn access(Extension(access): Extension<Access>) -> Json<Caller> {
    Json(Caller { access, version: VERSION })
}

#[derive(Serialize, ToSchema)]
pub(super) struct Presets {
    default: &'static str,
    presets: Vec<Preset>,
}

#[derive(Serialize, ToSchema)]
struct Preset {
    name: String,
    description: String,
    stages: Vec<Stage>,
    /// Why it cannot be used on this server.
    problem: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Stage {
    name: String,
    role: String,
}

/// The presets that a question can name.
#[utoipa::path(get, path = "/api/presets", responses((status = OK, body = Presets)))]
pub(super) async fn presets(service: Shared) -> Json<Presets> {
    let (engine, mut presets) = (&service.engine, Vec::new());
    for name in engine.preset_names() {
        let problem =
            service.presets.ready(engine, Some(&name)).await.err().map(|error| format!("{error:#}"));
        let parsed = engine.named_preset(Some(&name)).and_then(|source| source.parse());
        let (description, stages) =
            parsed.map(|preset| (preset.description, preset.stages)).unwrap_or_default();
        let stages = stages.into_iter().map(|stage| Stage { role: stage.role.to_string(), name: stage.name });
        presets.push(Preset { name, description, stages: stages.collect(), problem });
    }
    Json(Presets { default: engine.settings().default_preset(), presets })
}

/// Metrics for Prometheus.
#[utoipa::path(get, path = "/metrics", responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(service: Shared) -> Result<impl IntoResponse, Refusal> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], service.metrics.text()?))
}
