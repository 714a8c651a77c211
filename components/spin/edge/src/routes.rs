//! The routes: those of the native server that ask, search and read.

use inquest_pipeline::markdown::Texts;
use inquest_spin::Refusal;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use spin_sdk::http::{Method, Response};

use crate::presets::{Presets, contents};
use crate::request::Request;
use crate::traces::Traces;
use crate::wiring::SOURCE;
use crate::{ask, guard, mcp, response};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The routes under `/api` that the host or the bundle answers.
const PASSED_ON: [&str; 10] =
    ["search", "grep", "history", "map", "front-page", "tree", "activity", "diff", "highlight", "layout"];

pub async fn serve(request: Request) -> Result<Response, Refusal> {
    let target = request.target.clone();
    let path = target.split('?').next().unwrap_or_default();
    let parts =
        Vec::from_iter(path.split('/').skip(1).map(|part| percent_decode_str(part).decode_utf8_lossy()));
    let parts = Vec::from_iter(parts.iter().map(AsRef::as_ref));
    if matches!(parts.first(), Some(&("api" | "mcp"))) {
        guard::check_token(&request)?;
    }
    let has_bundle = || contents().map(|contents| contents.has_bundle);
    let body: Value = match (&request.method, parts.as_slice()) {
        (Method::Get | Method::Head, [""]) => return asset("index.html"),
        (Method::Get | Method::Head, ["static", name @ ..]) => return asset(&name.join("/")),
        (Method::Get | Method::Head, ["health"]) => json!({ "status": "ok", "version": VERSION }),
        (Method::Get, ["api", "access"]) => json!({ "access": "ask", "version": VERSION }),
        (Method::Get, ["api", "presets"]) => Presets::read()?.list(),
        (Method::Get, ["api", "trace", id]) => Traces::open()?.trace(id)?,
        (Method::Get, ["api", "conversations", id]) => Traces::open()?.turns(id)?,
        (Method::Get, ["api", "repositories"] | ["api", "repositories", _, "file"]) => SOURCE.get(&target)?,
        (Method::Post, ["api", "front-page"]) if has_bundle()? => front_page(request.json().await?)?,
        (Method::Post, ["api", "why"]) => {
            json!(ask::answer(&SOURCE.post("/api/evidence/why", &request.text().await?)?)?)
        }
        (Method::Post, ["mcp"]) if has_bundle()? => return Ok(mcp::serve(&request.text().await?)),
        (_, ["mcp"]) if has_bundle()? => return Err(only_post()),
        (Method::Post, ["api", route]) if PASSED_ON.contains(route) => {
            SOURCE.post(&format!("/api/{route}"), &request.text().await?)?
        }
        (Method::Post, ["api", "query"]) => json!(ask::answer(&request.json().await?)?),
        (Method::Post, ["api", "markdown"]) => json!(request.json::<Texts>().await?.parse()),
        (Method::Post, ["api", "review"]) => {
            // The host's provider is not the edge's to use.
            let mut review: serde_json::Map<String, Value> = request.json().await?;
            review.insert("preset".to_owned(), "offline".into());
            SOURCE.post("/api/review", &json!(review).to_string())?
        }
        (_, ["api", route])
            if PASSED_ON.contains(route) || ["query", "why", "markdown", "review"].contains(route) =>
        {
            return Err(only_post());
        }
        _ => {
            let message = format!("the edge has no such route as {path}; `inquest serve` has the whole API");
            return Err(Refusal::new(404, message));
        }
    };
    Ok(response::json(200, &body))
}

/// A bundle has all of it but the overview, which the agents write.
fn front_page(request: Value) -> Result<Value, Refusal> {
    let mut page: Value = SOURCE.post("/api/front-page", &request.to_string())?;
    if request["path"].as_str().unwrap_or_default().trim().is_empty() {
        page["overview"] = json!(ask::overview(request["repo_name"].as_str().map(str::to_owned))?);
    }
    Ok(page)
}

fn only_post() -> Refusal {
    Refusal::new(405, "this route takes only POST")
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
