//! Turns the base URL that a user gave into the root of a provider's API.

use http::Uri;
use percent_encoding::percent_decode_str;

use crate::Provider;

/// Users paste the URL of a route as well as the base.
const ROUTES: [&str; 3] = ["/chat/completions", "/v1/messages", "/api/chat"];

#[derive(Clone)]
pub(crate) struct Address {
    /// Holds no credentials and no query, so it is safe to show.
    root: String,
    query: Option<String>,
    /// The user name and the password.
    pub credentials: Option<(String, String)>,
}

impl Address {
    /// The error says what is wrong without repeating the URL, which may hold a password.
    pub fn parse(provider: Provider, base_url: &str) -> Result<Self, &'static str> {
        let has_scheme = |scheme: &str| {
            base_url.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
        };
        let scheme = ["http://", "https://"]
            .into_iter()
            .find(|scheme| has_scheme(scheme))
            .ok_or("does not start with http:// or https://")?;
        let uri: Uri = base_url.parse().map_err(|_| "is not a valid URL")?;
        let authority = uri.authority().ok_or("has no host")?;
        let (user, host) = match authority.as_str().rsplit_once('@') {
            Some((user, host)) => (Some(user), host),
            None => (None, authority.as_str()),
        };
        if authority.host().is_empty() {
            return Err("has no host");
        }
        if host != authority.host() && authority.port_u16().is_none() {
            return Err("has an invalid port");
        }
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Ok(Self {
            root: format!("{scheme}{host}{}", api_path(provider, uri.path())),
            query: uri.query().map(str::to_owned),
            credentials: user
                .map(|user| user.split_once(':').unwrap_or((user, "")))
                .map(|(name, password)| (decode(name), decode(password))),
        })
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn url(&self, route: &str) -> String {
        match &self.query {
            Some(query) => format!("{}/{route}?{query}", self.root),
            None => format!("{}/{route}", self.root),
        }
    }

    /// Some gateways take their key in the query.
    pub fn query_values(&self) -> impl Iterator<Item = &str> {
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        let pairs = pairs.filter(|pair| !pair.starts_with("api-version="));
        pairs.map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value))
    }
}

fn api_path(provider: Provider, path: &str) -> String {
    let path = path.trim_end_matches('/');
    let path = ROUTES.iter().find_map(|route| path.strip_suffix(route)).unwrap_or(path);
    let unversioned = path.trim_end_matches("/v1");
    match provider {
        Provider::Groq => format!("{}/openai/v1", unversioned.trim_end_matches("/openai")),
        Provider::Anthropic => format!("{unversioned}/v1"),
        Provider::Ollama => format!("{}/api", unversioned.trim_end_matches("/api")),
        Provider::OpenAi | Provider::OpenAiCompatible if path.is_empty() => "/v1".to_owned(),
        Provider::OpenAi | Provider::OpenAiCompatible => path.to_owned(),
    }
}
