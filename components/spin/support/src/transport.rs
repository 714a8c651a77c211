//! Sends a request through `wasi:http` and waits for its response. spin-sdk's own `send` has no timeout.

use std::time::Duration;

use http::Uri;
use inquest_models::{HttpRequest, HttpResponse, Method, Transport, TransportError};
use wasi::clocks::monotonic_clock;
use wasi::http::outgoing_handler;
use wasi::http::types::{
    self, ErrorCode, Fields, IncomingResponse, OutgoingBody, OutgoingRequest, RequestOptions, Scheme,
};
use wasi::io::poll::{Pollable, poll};
use wasi::io::streams::StreamError;

use crate::clock;

/// Far more than any reply, file or list of results.
const LONGEST_BODY: usize = 32 << 20;

/// Every call blocks, so its futures are ready when they are first polled.
#[derive(Clone, Copy)]
pub struct Http {
    /// Nothing waits past this instant.
    pub deadline: u64,
}

impl Http {
    pub const WITHOUT_DEADLINE: Self = Self { deadline: u64::MAX };

    pub fn exchange(self, request: &HttpRequest) -> Result<HttpResponse, TransportError> {
        let end = clock::after(request.timeout).min(self.deadline);
        let timer = Timer(monotonic_clock::subscribe_instant(end));
        let left = end.saturating_sub(clock::now());
        let outgoing = head(request).ok_or_else(|| permanent("the URL or a header is not valid"))?;
        let body = outgoing.body().map_err(|()| permanent("the request can have no body"))?;
        // A runtime that refuses these keeps its own, and the timer holds either way.
        let options = RequestOptions::new();
        options.set_first_byte_timeout(Some(left)).and(options.set_between_bytes_timeout(Some(left))).ok();
        let pending = outgoing_handler::handle(outgoing, Some(options)).map_err(failure)?;
        write(body, request.body.as_bytes(), &timer)?;
        timer.wait(&pending.subscribe())?;
        let response = pending.get().and_then(Result::ok).ok_or_else(|| permanent("there is no response"))?;
        read(&response.map_err(failure)?, &timer)
    }
}

impl Transport for Http {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        self.exchange(&request)
    }

    async fn sleep(&self, duration: Duration) {
        clock::sleep_until(clock::after(duration).min(self.deadline));
    }
}

struct Timer(Pollable);

impl Timer {
    fn wait(&self, event: &Pollable) -> Result<(), TransportError> {
        if poll(&[event, &self.0]).contains(&1) { Err(TransportError::Timeout) } else { Ok(()) }
    }
}

fn head(request: &HttpRequest) -> Option<OutgoingRequest> {
    let uri: Uri = request.url.parse().ok()?;
    let length = (request.method == Method::Post).then(|| ("content-length", request.body.len().to_string()));
    let headers = request.headers.iter().cloned().chain(length);
    let headers = Vec::from_iter(headers.map(|(name, value)| (name.to_owned(), value.into_bytes())));
    let outgoing = OutgoingRequest::new(Fields::from_list(&headers).ok()?);
    let method = if request.method == Method::Post { types::Method::Post } else { types::Method::Get };
    let scheme = if uri.scheme_str()? == "http" { Scheme::Http } else { Scheme::Https };
    outgoing.set_method(&method).ok()?;
    outgoing.set_scheme(Some(&scheme)).ok()?;
    outgoing.set_authority(Some(uri.authority()?.as_str())).ok()?;
    outgoing.set_path_with_query(Some(uri.path_and_query()?.as_str())).ok()?;
    Some(outgoing)
}

/// A stream that closes early is no error here, since the response will say why it did.
fn write(body: OutgoingBody, mut bytes: &[u8], timer: &Timer) -> Result<(), TransportError> {
    if let Ok(stream) = body.write() {
        while !bytes.is_empty() {
            timer.wait(&stream.subscribe())?;
            let Ok(room) = stream.check_write() else { break };
            let (now, later) = bytes.split_at(bytes.len().min(room.try_into().unwrap_or(usize::MAX)));
            if stream.write(now).is_err() {
                break;
            }
            bytes = later;
        }
        if stream.flush().is_ok() {
            timer.wait(&stream.subscribe())?;
        }
    }
    OutgoingBody::finish(body, None).ok();
    Ok(())
}

fn read(response: &IncomingResponse, timer: &Timer) -> Result<HttpResponse, TransportError> {
    let no_body = |()| permanent("the response has no body");
    let body = response.consume().map_err(no_body)?;
    let stream = body.stream().map_err(no_body)?;
    let mut bytes = Vec::new();
    loop {
        timer.wait(&stream.subscribe())?;
        match stream.read(1 << 20) {
            Ok(chunk) => bytes.extend(chunk),
            Err(StreamError::Closed) => break,
            Err(StreamError::LastOperationFailed(_)) => {
                return Err(TransportError::Connection("the response was cut short".to_owned()));
            }
        }
        if bytes.len() > LONGEST_BODY {
            return Err(permanent(&format!("the response is longer than {} MiB", LONGEST_BODY >> 20)));
        }
    }
    let headers = response.headers().entries().into_iter();
    Ok(HttpResponse {
        status: response.status(),
        headers: headers.filter_map(|(name, value)| Some((name, String::from_utf8(value).ok()?))).collect(),
        body: String::from_utf8_lossy(&bytes).into_owned(),
    })
}

fn permanent(cause: &str) -> TransportError {
    TransportError::Permanent(cause.to_owned())
}

const TLS_FAILED: &str = "TLS failed. Check that it speaks https, and if it has an authority of your own, \
                          name that under [[client_tls]] in Spin's runtime config";

fn failure(code: ErrorCode) -> TransportError {
    let cause = match code {
        ErrorCode::HttpRequestDenied => return permanent("`allowed_outbound_hosts` does not name it"),
        ErrorCode::ConnectionReadTimeout | ErrorCode::HttpResponseTimeout => return TransportError::Timeout,
        // Spin gives the first of these for a refused certificate too.
        ErrorCode::TlsProtocolError | ErrorCode::TlsCertificateError => {
            return TransportError::Tls(TLS_FAILED.to_owned());
        }
        ErrorCode::ConnectionRefused => "the connection was refused".to_owned(),
        ErrorCode::ConnectionTimeout => "the connection timed out".to_owned(),
        ErrorCode::DnsError(_) | ErrorCode::DnsTimeout => "its name was not found".to_owned(),
        other => format!("the connection failed ({other})"),
    };
    TransportError::Connection(cause)
}
