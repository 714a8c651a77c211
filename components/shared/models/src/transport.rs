//! What this crate needs from the world: a way to send a request, and a way to wait.

use std::fmt;
use std::time::Duration;

/// Carries requests to a provider. It follows no redirect, since that would hand the key to another host.
pub trait Transport: Sync {
    /// Any status is a response. Dropping the future cancels the request.
    fn send(&self, request: HttpRequest)
    -> impl Future<Output = Result<HttpResponse, TransportError>> + Send;
    /// As `send`, and hands over each part of a successful response's body as it arrives. A transport that cannot
    /// do that hands over nothing.
    fn send_streaming(
        &self,
        request: HttpRequest,
        _receive: &mut (dyn FnMut(&[u8]) + Send),
    ) -> impl Future<Output = Result<HttpResponse, TransportError>> + Send {
        self.send(request)
    }
    fn sleep(&self, duration: Duration) -> impl Future<Output = ()> + Send;
    /// Called before the wait, so that the user can be told of it.
    fn will_retry(&self, _retry: Retry<'_>) {}
}

/// A request that has failed, and that will be sent again.
#[derive(Clone, Copy, Debug)]
pub struct Retry<'a> {
    /// The number of the attempt that comes next, from 2.
    pub attempt: usize,
    /// It holds no key.
    pub reason: &'a str,
    pub wait: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Post,
}

#[derive(Clone)]
pub struct HttpRequest {
    pub method: Method,
    pub url: String,
    /// Names are lowercase. Values may hold a key.
    pub headers: Vec<(&'static str, String)>,
    pub body: String,
    /// For the whole exchange, from connecting to the end of the response.
    pub timeout: Duration,
}

impl fmt::Debug for HttpRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Headers and the query may hold a key.
        let url = self.url.split('?').next().unwrap_or_default();
        f.debug_struct("HttpRequest").field("method", &self.method).field("url", &url).finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub struct HttpResponse {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl HttpResponse {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }
}

impl fmt::Debug for HttpResponse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A server may echo a key.
        f.debug_struct("HttpResponse").field("status", &self.status).finish_non_exhaustive()
    }
}

/// Why there was no response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TransportError {
    /// The connection was refused, failed or broke.
    #[error("{0}")]
    Connection(String),
    /// No trusted connection could be made. The message says where this transport takes its authorities from.
    #[error("{0}")]
    Tls(String),
    #[error("timed out")]
    Timeout,
    /// Trying again cannot help: the request is not allowed, or the response is too long.
    #[error("{0}")]
    Permanent(String),
}
