//! Asks a running server, through the routes that Inquest shares with CodeSheriff.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Client, Method, Url};
use serde_json::{Value, json};

const TIMEOUT: Duration = Duration::from_secs(900);

pub struct Server {
    client: Client,
    base: Url,
}

impl Server {
    pub fn new(url: &str) -> Result<Self> {
        let base = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let base = base.context("--server needs a URL such as http://127.0.0.1:8000")?;
        Ok(Self { client: inquest_net::client_builder().timeout(TIMEOUT).build()?, base })
    }

    /// The reply and its trace.
    pub async fn ask(
        &self,
        question: &str,
        repo_name: &str,
        preset: Option<&str>,
        session_id: Value,
    ) -> Result<(Value, Value)> {
        let mut body = json!({ "question": question, "repo_name": repo_name, "repo_path": "" });
        if let Some(preset) = preset {
            body["preset"] = preset.into();
        }
        if !session_id.is_null() {
            body["session_id"] = session_id;
        }
        let reply = self.call(Method::POST, &["query"], body.to_string()).await?;
        let id = reply["trace_id"].as_str().context("the server's reply has no trace_id")?;
        let trace = self.call(Method::GET, &["trace", id], String::new()).await?;
        Ok((reply, trace))
    }

    async fn call(&self, method: Method, route: &[&str], body: String) -> Result<Value> {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().push("api").extend(route);
        }
        let mut request =
            self.client.request(method, url).header("content-type", "application/json").body(body);
        if let Ok(token) = std::env::var("INQUEST_TOKEN") {
            request = request.bearer_auth(token);
        }
        let origin = self.base.origin().ascii_serialization();
        let response = request.send().await.map_err(reqwest::Error::without_url);
        let response =
            response.with_context(|| format!("cannot reach {origin}; check that the server is running"))?;
        let status = response.status();
        match serde_json::from_slice::<Value>(&response.bytes().await?) {
            Ok(reply) if status.is_success() => Ok(reply),
            Ok(reply) => bail!(
                "{origin} answered {status}: {}",
                reply["detail"]["error"].as_str().unwrap_or("no reason given")
            ),
            Err(_) => {
                bail!("{origin} answered {status}, and not in JSON; check that --server is an Inquest server")
            }
        }
    }
}
