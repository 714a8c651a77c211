//! Carries the model client's requests over reqwest.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use inquest_models::{HttpRequest, HttpResponse, Method, Transport, TransportError};
use reqwest::header::HeaderValue;
use reqwest::{Client, Response, Url, redirect};

use crate::{client_builder, is_loopback, why_it_failed};

/// Far more than any reply or list of models.
const LONGEST_BODY: usize = 8 * 1024 * 1024;

/// The native [`Transport`]. Making one is free: it reads the system's certificates only when it first needs them.
#[derive(Default)]
pub struct Http {
    /// One client for each [`Route`], by its place.
    clients: [OnceLock<Client>; 4],
}

#[derive(Clone, Copy)]
struct Route {
    loopback: bool,
    tls: bool,
}

impl Route {
    fn to(url: &Url) -> Self {
        Self { loopback: is_loopback(url), tls: url.scheme() == "https" }
    }

    fn place(self) -> usize {
        usize::from(self.loopback) * 2 + usize::from(self.tls)
    }

    fn client(self) -> reqwest::Result<Client> {
        let builder = client_builder().redirect(redirect::Policy::none());
        match self {
            // A local model then works on a machine that has no certificates.
            Self { loopback: true, tls: false } => builder.no_proxy().tls_certs_only([]),
            // A proxy would look for the server on its own machine, and would see the source text.
            Self { loopback: true, tls: true } => builder.no_proxy(),
            Self { loopback: false, .. } => builder,
        }
        .build()
    }
}

impl Http {
    fn client(&self, url: &Url) -> Result<&Client, TransportError> {
        let route = Route::to(url);
        let slot = &self.clients[route.place()];
        if let Some(client) = slot.get() {
            return Ok(client);
        }
        let client = route.client().map_err(why_it_failed)?;
        Ok(slot.get_or_init(|| client))
    }
}

impl Transport for Http {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        self.send_streaming(request, &mut |_| {}).await
    }

    async fn send_streaming(
        &self,
        request: HttpRequest,
        receive: &mut (dyn FnMut(&[u8]) + Send),
    ) -> Result<HttpResponse, TransportError> {
        let url = Url::parse(&request.url).map_err(permanent)?;
        let client = self.client(&url)?;
        // The rest of the URL may hold a key.
        let host = url.host_str().unwrap_or_default().to_owned();
        let mut builder = match request.method {
            Method::Get => client.get(url),
            Method::Post => client.post(url).body(request.body),
        };
        for (name, value) in request.headers {
            let mut value = HeaderValue::try_from(value).map_err(permanent)?;
            value.set_sensitive(true);
            builder = builder.header(name, value);
        }
        let started = Instant::now();
        let outcome = match builder.timeout(request.timeout).send().await {
            Ok(response) => read(response, receive).await,
            Err(error) => Err(why_it_failed(error)),
        };
        let duration_ms = started.elapsed().as_millis() as u64;
        match &outcome {
            Ok(response) => {
                tracing::debug!(host, status = response.status, duration_ms, "the provider responded")
            }
            Err(_) => tracing::debug!(host, duration_ms, "the provider gave no response"),
        }
        outcome
    }

    async fn sleep(&self, duration: Duration) {
        tracing::debug!(wait_ms = duration.as_millis() as u64, "asking the provider again after a wait");
        tokio::time::sleep(duration).await;
    }
}

async fn read(
    mut response: Response,
    receive: &mut (dyn FnMut(&[u8]) + Send),
) -> Result<HttpResponse, TransportError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(why_it_failed)? {
        if body.len() + chunk.len() > LONGEST_BODY {
            return Err(permanent(format!("the response is longer than {} MiB", LONGEST_BODY >> 20)));
        }
        if response.status().is_success() {
            receive(&chunk);
        }
        body.extend_from_slice(&chunk);
    }
    let headers = response.headers().iter();
    Ok(HttpResponse {
        status: response.status().as_u16(),
        headers: headers
            .filter_map(|(name, value)| Some((name.to_string(), value.to_str().ok()?.to_owned())))
            .collect(),
        body: String::from_utf8_lossy(&body).into_owned(),
    })
}

fn permanent(cause: impl ToString) -> TransportError {
    TransportError::Permanent(cause.to_string())
}
