//! Decides whether to repeat a failed request, and after how long.

use std::time::Duration;

use crate::fault::Cause;
use crate::{HttpResponse, TransportError};

const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_TOTAL_WAIT: Duration = Duration::from_secs(120);
const REFUSAL_RETRIES: u32 = 3;
const CONNECTION_RETRIES: u32 = 2;

/// The failures and waits of one call so far. Asking for a repair, or in another shape, does not reset them.
#[derive(Default)]
pub(crate) struct Retries {
    refusals: u32,
    failed_connections: u32,
    timed_out: bool,
    waited: Duration,
}

impl Retries {
    /// How long to wait before repeating a request that got no response, if it is worth repeating.
    pub fn after_no_response(&mut self, error: &TransportError) -> Option<Duration> {
        match error {
            TransportError::Connection(_) | TransportError::Tls(_)
                if self.failed_connections < CONNECTION_RETRIES =>
            {
                self.failed_connections += 1;
                Some(Duration::from_millis(200) * self.failed_connections)
            }
            TransportError::Timeout if !self.timed_out => {
                self.timed_out = true;
                Some(Duration::ZERO)
            }
            _ => None,
        }
    }

    /// The same for a request that was refused. `asked` is the wait that the server asked for.
    pub fn after_refusal(&mut self, cause: &Cause, asked: Option<Duration>) -> Option<Duration> {
        let first_backoff = match cause {
            Cause::RateLimit => Duration::from_secs(1),
            Cause::Outage => Duration::from_millis(500),
            _ => return None,
        };
        let wait = asked.unwrap_or(first_backoff * 2u32.pow(self.refusals));
        if self.refusals == REFUSAL_RETRIES || wait > LONGEST_WAIT || self.waited + wait > LONGEST_TOTAL_WAIT
        {
            return None;
        }
        self.refusals += 1;
        self.waited += wait;
        Some(wait)
    }
}

/// The wait that a response asks for. A date is measured from the server's own clock.
pub(crate) fn retry_after(response: &HttpResponse) -> Option<Duration> {
    let span = |name, per_second: f64| {
        let number: f64 = response.header(name)?.parse().ok()?;
        Duration::try_from_secs_f64(number / per_second).ok()
    };
    let date = |name| httpdate::parse_http_date(response.header(name)?).ok();
    span("retry-after-ms", 1_000.0)
        .or_else(|| span("retry-after", 1.0))
        .or_else(|| date("retry-after")?.duration_since(date("date")?).ok())
}
