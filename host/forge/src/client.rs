//! Gets JSON from a forge's API, one request at a time, within its rules for paging and rate limits.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use inquest_models::{HttpRequest, HttpResponse, Method, Transport};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::account::Account;
use crate::cache::Cache;
use crate::error::Error;

const TIMEOUT: Duration = Duration::from_secs(10);
/// In seconds. After this a reply is asked for again, with its ETag.
const FRESH_FOR: u64 = 24 * 3600;
/// After a refusal for too many requests that does not say how long to wait.
const USUAL_PAUSE: u64 = 60;
const LONGEST_PAUSE: u64 = 2 * 3600;
const MOST_PAGES: usize = 3;

pub struct Client<'a, T> {
    pub account: &'a Account,
    pub transport: &'a T,
    pub replies: Cache,
    /// When each server may be asked again. All repositories share it, as they share the token.
    pub pauses: Cache,
}

#[derive(Serialize, Deserialize)]
struct Page {
    /// Null if there is no such thing.
    body: Value,
    next: Option<String>,
    etag: Option<String>,
    read_at: u64,
}

impl<T: Transport> Client<'_, T> {
    /// `route` starts with a slash. Null if there is no such thing.
    pub async fn one(&self, route: &str) -> Result<Value, Error> {
        Ok(self.page(&(self.account.api() + route)).await?.body)
    }

    /// The items of a list's first few pages.
    pub async fn list(&self, route: &str) -> Result<Vec<Value>, Error> {
        let mut items = Vec::new();
        let mut next = Some(self.account.api() + route);
        for _ in 0..MOST_PAGES {
            let Some(url) = next else { break };
            let page = self.page(&url).await?;
            items.extend(page.body.as_array().cloned().unwrap_or_default());
            next = page.next;
        }
        Ok(items)
    }

    /// An old reply serves when a new one cannot be had, unless the token is refused.
    async fn page(&self, url: &str) -> Result<Page, Error> {
        let cached = match self.replies.get::<Page>(url) {
            Some(page) if now().saturating_sub(page.read_at) < FRESH_FOR => return Ok(page),
            cached => cached,
        };
        let page = match (self.send(url, cached.as_ref().and_then(|page| page.etag.clone())).await, cached) {
            (Ok(response), Some(cached)) if response.status == 304 => Page { read_at: now(), ..cached },
            (Ok(response), _) => self.read(&response)?,
            (Err(error @ Error::Refused { .. }), _) | (Err(error), None) => return Err(error),
            (Err(_), Some(cached)) => return Ok(cached),
        };
        self.replies.put(url, &page);
        Ok(page)
    }

    /// A project that was renamed redirects once.
    async fn send(&self, url: &str, etag: Option<String>) -> Result<HttpResponse, Error> {
        let response = self.send_once(url, etag.clone()).await?;
        match header(&response, "location")
            .filter(|to| (301..=308).contains(&response.status) && self.is_own(to))
        {
            Some(to) => self.send_once(to, etag).await,
            None => Ok(response),
        }
    }

    async fn send_once(&self, url: &str, etag: Option<String>) -> Result<HttpResponse, Error> {
        let api = self.account.api();
        let limited =
            |until: u64| Error::RateLimited { minutes: until.saturating_sub(now()).div_ceil(60).max(1) };
        if let Some(until) = self.pauses.get::<u64>(&api).filter(|until| *until > now()) {
            return Err(limited(until));
        }
        let mut headers = self.account.headers();
        headers.extend(etag.map(|etag| ("if-none-match", etag)));
        let request = HttpRequest {
            method: Method::Get,
            url: url.to_owned(),
            headers,
            body: String::new(),
            timeout: TIMEOUT,
        };
        let response = self.transport.send(request).await?;
        let pause = pause_until(&response);
        pause.iter().for_each(|until| self.pauses.put(&api, until));
        match (response.status, pause) {
            (403 | 429, Some(until)) => Err(limited(until)),
            (status @ (401 | 403), _) => {
                Err(Error::Refused { status, variable: self.account.forge.token_variable() })
            }
            (status @ 500.., _) => Err(Error::Status(status)),
            _ => Ok(response),
        }
    }

    fn read(&self, response: &HttpResponse) -> Result<Page, Error> {
        let body = match response.status {
            200 => serde_json::from_str(&response.body).map_err(|_| Error::Unreadable)?,
            // Deleted, hidden from this token, or a commit that was never pushed.
            404 | 410 | 422 => Value::Null,
            status => return Err(Error::Status(status)),
        };
        let mut links =
            header(response, "link").unwrap_or_default().split('<').filter_map(|link| link.split_once('>'));
        let next = links.find(|(_, about)| about.contains("rel=\"next\"")).map(|(url, _)| url.to_owned());
        let etag = header(response, "etag").map(str::to_owned);
        Ok(Page { body, next: next.filter(|url| self.is_own(url)), etag, read_at: now() })
    }

    /// Whether the token may be sent there.
    fn is_own(&self, url: &str) -> bool {
        url.starts_with(&(self.account.api() + "/"))
    }
}

/// When the forge may next be asked, if it says to wait or has no request left.
fn pause_until(response: &HttpResponse) -> Option<u64> {
    let number = |names: &[&str]| names.iter().find_map(|name| header(response, name)?.parse::<u64>().ok());
    let is_spent = number(&["x-ratelimit-remaining", "ratelimit-remaining"]) == Some(0);
    let is_refused =
        response.status == 429 || (response.status == 403 && response.body.contains("rate limit"));
    let until = (number(&["retry-after"]).map(|seconds| now().saturating_add(seconds)))
        .or(number(&["x-ratelimit-reset", "ratelimit-reset"]).filter(|_| is_spent))
        .or(is_refused.then(|| now() + USUAL_PAUSE))?;
    Some(until.min(now() + LONGEST_PAUSE))
}

fn header<'a>(response: &'a HttpResponse, name: &str) -> Option<&'a str> {
    response.headers.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}
