//! The routes: those of the native server that ask, search and read.

use inquest_pipeline::markdown::Texts;
use inquest_spin::{Host, Http, Refusal};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use spin_sdk::http::{Method, Response};

use crate::presets::Presets;
use crate::request::Request;
use crate::traces::Traces;
use crate::{ask, guard, response};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The routes under `/api` that the host answers.
const PASSED_ON: [&str; 10] =
    ["search", "grep", "history", "map", "front-page", "tree", "activity", "diff", "highlight", "layout"];

pub async fn serve(request: Request) -> Result<Response, Refusal> {
    let target = request.target.clone();
    let path = target.split('?').next().unwrap_or_default();
    let parts =
        Vec::from_iter(path.split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy()));
    let parts = Vec::from_iter(parts.iter().map(AsRef::as_ref));
    if parts.first() == Some(&"api") {
        guard::check_token(&request)?;
    }
    let host = || Host::read(Http::WITHOUT_DEADLINE);
    let body: Value = match (&request.method, parts.as_slice()) {
        (Method::Get | Method::Head, [""]) => return asset("index.html"),
        (Method::Get | Method::Head, ["static", name @ ..]) => return asset(&name.join("/")),
        (Method::Get | Method::Head, ["health"]) => json!({ "status": "ok", "version": VERSION }),
        (Method::Get, ["api", "access"]) => json!({ "access": "ask", "version": VERSION }),
        (Method::Get, ["api", "presets"]) => Presets::read()?.list(),
        (Method::Get, ["api", "trace", id]) => Traces::open()?.trace(id)?,
        (Method::Get, ["api", "conversations", id]) => Traces::open()?.turns(id)?,
        (Method::Get, ["api", "repositories"] | ["api", "repositories", _, "file"]) => {
            host()?.get(&target)?
        }
        (Method::Post, ["api", route]) if PASSED_ON.contains(route) => {
            host()?.post(&format!("/api/{route}"), request.text().await?)?
        }
        (Method::Post, ["api", "query"]) => json!(ask::answer(&request.json().await?)?),
        (Method::Post, ["api", "markdown"]) => json!(request.json::<Texts>().await?.parse()),
        (Method::Post, ["api", "review"]) => {
            // The host's provider is not the edge's to use.
            let mut review: serde_json::Map<String, Value> = request.json().await?;
            review.insert("preset".to_owned(), "offline".into());
            host()?.post("/api/review", json!(review).to_string())?
        }
        (_, ["api", route])
            if PASSED_ON.contains(route) || ["query", "markdown", "review"].contains(route) =>
        {
            return Err(Refusal::new(405, "this route takes only POST"));
        }
        _ => {
            let message = format!("the edge has no such route as {path}; `inquest serve` has the whole API");
            return Err(Refusal::new(404, message));
        }
    };
    Ok(response::json(200, &body))
}

fn asset(name: &str) -> Result<Response, Refusal> {
    let asset =
        inquest_web::asset(name).ok_or_else(|| Refusal::new(404, "the page has no such file; reload it"))?;
    Ok(Response::builder()
        .status(200)
        .header("content-type", asset.media_type)
        .body(asset.bytes.to_vec())
        .build())
}
