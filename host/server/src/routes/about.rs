//! What the server says of itself.

use axum::http::header;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use inquest_operations::Fault;
use inquest_operations::presets::{ListPresets, ListedPreset, PresetList};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{JsonReply, Refusal};
use crate::extract::Permitted;
use crate::guard::tokens::Access;
use crate::service::Shared;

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
pub(super) async fn presets(caller: Permitted<ListPresets>) -> JsonReply<Presets> {
    let PresetList { default, presets } = caller.call(ListPresets { tries_each: true }).await?;
    Ok(Json(Presets { default, presets: presets.into_iter().map(Preset::from).collect() }))
}

impl From<ListedPreset> for Preset {
    fn from(ListedPreset { name, preset, problem }: ListedPreset) -> Self {
        let (description, stages) =
            preset.map(|preset| (preset.description, preset.stages)).unwrap_or_default();
        let stages = stages.into_iter().map(|stage| Stage { role: stage.role.to_string(), name: stage.name });
        Self { name, description, stages: stages.collect(), problem }
    }
}

/// Metrics for Prometheus.
#[utoipa::path(get, path = "/metrics", responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub(super) async fn metrics(service: Shared) -> Result<impl IntoResponse, Refusal> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    for lane in [&service.limits.questions, &service.limits.lookups] {
        service.metrics.set_lane(lane.name, lane.running(), lane.waiting());
    }
    let inquest_engine::RefreshLoad { running, waiting } = service.engine.repositories.refreshes();
    service.metrics.set_lane("refreshes", running, waiting);
    Ok(([(header::CONTENT_TYPE, kind)], service.metrics.text().map_err(Fault::from)?))
}
