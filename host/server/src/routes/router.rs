//! Puts the routes together behind their guards, and makes the OpenAPI document from them.

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use inquest_pipeline::request::MOST_BODY_BYTES;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::{about, ask, drawing, evidence, explore, history, jobs, mcp, page, repositories, search, traces};
use crate::error::{Error, Refusal};
use crate::service::Service;
use crate::{guard, request_log};

#[derive(OpenApi)]
#[openapi(
    info(title = "Inquest", description = "Answers plain-language questions about a code repository."),
    components(schemas(Error)),
    security((), ("token" = []))
)]
struct Document;

pub(crate) fn router(service: &Arc<Service>) -> Router {
    let guarded = OpenApiRouter::new()
        .routes(routes!(ask::query))
        .routes(routes!(ask::stream))
        .routes(routes!(search::search))
        .routes(routes!(search::grep))
        .routes(routes!(search::map))
        .routes(routes!(search::history))
        .routes(routes!(history::why))
        .routes(routes!(history::review))
        .routes(routes!(explore::front_page))
        .routes(routes!(explore::tree))
        .routes(routes!(explore::activity))
        .routes(routes!(explore::diff))
        .routes(routes!(drawing::markdown))
        .routes(routes!(drawing::highlight))
        .routes(routes!(drawing::layout))
        .routes(routes!(evidence::open))
        .routes(routes!(evidence::look_up))
        .routes(routes!(evidence::pose_why))
        .routes(routes!(traces::trace))
        .routes(routes!(traces::conversations))
        .routes(routes!(traces::conversation))
        .routes(routes!(jobs::index))
        .routes(routes!(jobs::submit, jobs::list))
        .routes(routes!(jobs::job, jobs::cancel))
        .routes(routes!(jobs::refresh))
        .routes(routes!(repositories::list))
        .routes(routes!(repositories::remove))
        .routes(routes!(search::file))
        .routes(routes!(about::presets))
        .routes(routes!(about::access))
        .routes(routes!(about::metrics))
        .route("/mcp", post(mcp::call))
        .route_layer(from_fn_with_state(service.clone(), guard::bearer::guard));
    let (router, document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(about::health))
        .merge(guarded)
        .split_for_parts();
    // A route is cloned for each call, so it holds the document by reference.
    let document = Arc::new(completed(document));
    router
        .route("/openapi.json", get(async move || Json(&*document).into_response()))
        .route("/", get(page::index))
        .route("/licences", get(drawing::licences))
        .route("/static/{*name}", get(page::asset))
        .fallback(async |uri: Uri| {
            Refusal::new(
                StatusCode::NOT_FOUND,
                format!("there is no route {}; see /openapi.json", uri.path()),
            )
        })
        .method_not_allowed_fallback(async |method: Method| {
            Refusal::new(
                StatusCode::METHOD_NOT_ALLOWED,
                format!("this route takes no {method}; see /openapi.json"),
            )
        })
        .layer(DefaultBodyLimit::max(MOST_BODY_BYTES))
        .layer(from_fn_with_state(service.clone(), guard::browser::guard))
        .layer(from_fn_with_state(service.clone(), request_log::observe))
        .with_state(service.clone())
}

/// Adds what holds for every route: the token, and the shape of an error.
fn completed(mut document: utoipa::openapi::OpenApi) -> utoipa::openapi::OpenApi {
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let error = ResponseBuilder::new()
        .description("What went wrong and what to do.")
        .content("application/json", Content::new(Some(Ref::from_schema_name("Error"))))
        .build();
    let routes = document.paths.paths.values_mut();
    for operation in routes.flat_map(|route| [&mut route.get, &mut route.post, &mut route.delete]).flatten() {
        operation.responses.responses.insert("default".to_owned(), error.clone().into());
    }
    document
}
