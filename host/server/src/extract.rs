//! Reads a request's parts, and refuses a bad one in the API's own shape.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use inquest_operations::{Caller, Context, Event, Events, Operation, Origin};
use inquest_pipeline::request::{MOST_BODY_BYTES, check_name};
use serde::de::DeserializeOwned;

use crate::error::Refusal;
use crate::guard::tokens::Access;
use crate::request_log::RequestLog;
use crate::service::Service;

const BODY_PATIENCE: Duration = Duration::from_secs(30);

/// A whole body, within the limits.
pub(crate) async fn bytes(request: Request) -> Result<Bytes, Refusal> {
    match tokio::time::timeout(BODY_PATIENCE, Bytes::from_request(request, &())).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(Refusal::new(
            rejection.status(),
            format!("the body is over {} KiB; send a shorter one", MOST_BODY_BYTES >> 10),
        )),
        Ok(Err(rejection)) => Err(Refusal::new(rejection.status(), rejection.body_text())),
        Err(_) => {
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, "the body did not arrive in time; send it again"))
        }
    }
}

/// JSON, whatever the content type says, so that a bare `curl -d` works. It is the check of
/// `Origin` that keeps other sites' forms out.
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Result<Self, Refusal> {
        let bytes = bytes(request).await?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map(Self).map_err(|error| {
            Refusal::invalid(format!(
                "the body is not the JSON that this route takes: {error}; see /openapi.json"
            ))
        })
    }
}

/// The query string.
pub(crate) struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query
            .map(|query| Self(query.0))
            .map_err(|error| Refusal::invalid(format!("{error}; see /openapi.json")))
    }
}

/// The one variable part of a route's path.
pub(crate) struct Segment(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Segment {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Refusal> {
        let path = axum::extract::Path::<String>::from_request_parts(parts, state).await;
        let text = path.map_err(|error| Refusal::invalid(error.body_text()))?.0;
        check_name("the path", &text).map_err(Refusal::invalid)?;
        Ok(Self(text))
    }
}

/// The caller as operations see them. An answer that they get is counted, and its trace's id is logged.
pub(crate) struct CallerContext(pub Context);

impl FromRequestParts<Arc<Service>> for CallerContext {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Refusal> {
        let may_change = parts.extensions.get() == Some(&Access::Full);
        // Weak, since a refresh that the request starts may keep the listener for long after the reply.
        let log = parts.extensions.get::<Arc<RequestLog>>().map(Arc::downgrade).unwrap_or_default();
        let counting = service.clone();
        let listener: Events = Arc::new(move |event| {
            let Event::Answered(trace) = event else { return };
            counting.metrics.count_answer(trace);
            if let Some(log) = log.upgrade() {
                log.trace_id.get_or_init(|| trace.trace_id.clone());
            }
        });
        let context = Context::new(service.engine.clone(), Caller { origin: Origin::Network, may_change });
        Ok(Self(context.with_limits(service.limits.clone()).with_listener(listener)))
    }
}

/// A caller who may call the operation `O`. One who may not is refused before their body is read.
pub(crate) struct Permitted<O> {
    pub context: Context,
    operation: PhantomData<fn(O)>,
}

impl<O: Operation> FromRequestParts<Arc<Service>> for Permitted<O> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, service: &Arc<Service>) -> Result<Self, Refusal> {
        let CallerContext(context) = CallerContext::from_request_parts(parts, service).await?;
        context.ensure_permitted(O::NEEDS)?;
        Ok(Self { context, operation: PhantomData })
    }
}

impl<O: Operation> Permitted<O> {
    pub async fn call(&self, request: O) -> Result<O::Output, Refusal> {
        Ok(self.context.call(request).await?)
    }
}
