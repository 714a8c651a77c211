//! Sends a request until it is answered or no retry is left, and records each attempt.

use std::time::Duration;

use serde_json::Value;

use crate::fault::{Cause, Fault};
use crate::live::LiveText;
use crate::retries::{Retries, retry_after};
use crate::secret::shorten;
use crate::{
    Attempt, Endpoint, Error, Heard, HttpRequest, HttpResponse, Listener, Retry, Transport, TransportError,
    advice, dialect,
};

const RECORDED_BYTES: usize = 32 * 1024;

pub(crate) enum SendError {
    /// Repeating the request cannot help, but changing it may.
    Refused(Fault),
    /// No retry is left.
    GaveUp(Error),
}

/// The HTTP side of one call.
pub(crate) struct Exchange<'a, T> {
    transport: &'a T,
    endpoint: &'a Endpoint,
    retries: Retries,
    /// Present when the reply may come as a stream.
    pub listener: Option<Listener<'a>>,
    has_spoken: bool,
    pub attempts: Vec<Attempt>,
}

impl<'a, T: Transport> Exchange<'a, T> {
    pub fn new(transport: &'a T, endpoint: &'a Endpoint) -> Self {
        Self {
            transport,
            endpoint,
            retries: Retries::default(),
            listener: None,
            has_spoken: false,
            attempts: Vec::new(),
        }
    }

    /// Returns the JSON of a successful response.
    pub async fn send(&mut self, request: HttpRequest) -> Result<Value, SendError> {
        loop {
            let wait = match self.send_once(request.clone()).await {
                Ok(response) => match self.receive(&response) {
                    Ok(body) => return Ok(body),
                    Err(fault) => self.wait_after(fault, retry_after(&response))?,
                },
                Err(error) => {
                    let note = self.endpoint.scrubber.quote(&error.to_string());
                    self.attempts.push(Attempt { status: None, raw_reply: String::new(), note });
                    let wait = self.retries.after_no_response(&error);
                    wait.ok_or_else(|| SendError::GaveUp(advice::no_response(self.endpoint, &error)))?
                }
            };
            let reason = self.attempts.last().map_or("", |failed| &failed.note);
            self.transport.will_retry(Retry { attempt: self.attempts.len() + 1, reason, wait });
            self.note(&format!("trying again in {:.1} s", wait.as_secs_f64()));
            self.transport.sleep(wait).await;
        }
    }

    async fn send_once(&mut self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        let Some(listener) = self.listener else { return self.transport.send(request).await };
        if self.has_spoken {
            listener(Heard::Restart);
        }
        let mut live = LiveText::new(self.endpoint, listener);
        let response = self.transport.send_streaming(request, &mut |bytes| live.receive(bytes)).await;
        live.end();
        self.has_spoken = live.has_spoken;
        response
    }

    /// Adds to the note on the latest attempt. The text must already be free of keys.
    pub fn note(&mut self, text: &str) {
        if let Some(Attempt { note, .. }) = self.attempts.last_mut() {
            if !note.is_empty() {
                note.push_str("; ");
            }
            note.push_str(text);
        }
    }

    fn receive(&mut self, response: &HttpResponse) -> Result<Value, Fault> {
        let scrubber = &self.endpoint.scrubber;
        let sent = response.body.trim_start_matches('\u{feff}');
        let joined = || self.listener.and_then(|_| dialect::stream::join(self.endpoint.provider(), sent));
        let body = serde_json::from_str::<Value>(sent).ok().or_else(joined);
        // Writing JSON out again undoes escapes that would hide a key from the scrubber.
        let text = body.as_ref().map_or_else(|| response.body.clone(), Value::to_string);
        let raw_reply = shorten(scrubber.scrub(&text), RECORDED_BYTES);
        let checked = Fault::check_response(response, body);
        let note = checked.as_ref().err().map(|fault| fault.summary(scrubber)).unwrap_or_default();
        self.attempts.push(Attempt { status: Some(response.status), raw_reply, note });
        checked
    }

    fn wait_after(&mut self, fault: Fault, asked: Option<Duration>) -> Result<Duration, SendError> {
        self.retries.after_refusal(&fault.cause, asked).ok_or_else(|| match (&fault.cause, asked) {
            (Cause::RateLimit | Cause::Outage, Some(wait)) if !wait.is_zero() => {
                SendError::GaveUp(advice::long_wait(self.endpoint, &fault, wait))
            }
            _ => SendError::Refused(fault),
        })
    }
}
