//! Lets blocking code make HTTP requests, and describes their failures without secrets.

use std::time::Duration;

use reqwest::{Client, Url, redirect};
use tokio::runtime::{Builder, Runtime};

pub(super) const HIDDEN: &str = "[hidden]";

/// Short, so that a machine with no network hears of it soon.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// A private runtime that may be dropped anywhere, async code included.
pub(super) struct BlockingRuntime(Option<Runtime>);

impl BlockingRuntime {
    pub fn new() -> Result<BlockingRuntime, String> {
        let runtime = Builder::new_current_thread().enable_all().build();
        Ok(BlockingRuntime(Some(runtime.map_err(|error| error.to_string())?)))
    }

    pub fn wait<T>(&self, future: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("only `drop` takes the runtime").block_on(future)
    }
}

impl Drop for BlockingRuntime {
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

pub(super) fn client(url: &Url, redirects: redirect::Policy, silence: Duration) -> Result<Client, String> {
    let builder = inquest_net::client_builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(silence);
    let builder = if inquest_net::is_loopback(url) { builder.no_proxy() } else { builder };
    builder.redirect(redirects).build().map_err(cause)
}

/// `base` with `path` after its own path.
pub(super) fn join(base: &str, path: &str) -> Result<Url, String> {
    let url = Url::parse(base).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("it is not an http or https URL")?;
    url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
    Ok(url)
}

/// `url` without its credentials and query.
pub(super) fn printable(url: &str) -> String {
    match Url::parse(url) {
        Ok(url) if url.origin().is_tuple() => {
            format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/'))
        }
        _ => "the configured address".to_owned(),
    }
}

pub(super) fn cause(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return "it did not answer in time".to_owned();
    }
    inquest_net::why_it_failed(error).to_string()
}
