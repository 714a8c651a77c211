//! A forge, and the token that the user has set for it.

use inquest_git::Remote;
use url::{Host, Url};

#[derive(Clone, Copy, PartialEq)]
pub enum Forge {
    GitHub,
    GitLab,
}

#[derive(Clone)]
pub struct Account {
    pub(crate) forge: Forge,
    /// The server's home page.
    server: Url,
    token: String,
}

impl Forge {
    pub const ALL: [Forge; 2] = [Forge::GitHub, Forge::GitLab];

    pub fn token_variable(self) -> &'static str {
        ["INQUEST_GITHUB_TOKEN", "INQUEST_GITLAB_TOKEN"][self as usize]
    }

    pub fn url_variable(self) -> &'static str {
        ["INQUEST_GITHUB_URL", "INQUEST_GITLAB_URL"][self as usize]
    }
}

impl Account {
    /// With no `url`, it is on github.com or gitlab.com. The error says what is wrong with the URL.
    pub fn new(forge: Forge, url: Option<&str>, token: String) -> Result<Account, String> {
        let is_safe = |server: &Url| {
            let is_this_machine = match server.host() {
                Some(Host::Ipv4(address)) => address.is_loopback(),
                Some(Host::Ipv6(address)) => address.is_loopback(),
                host => host == Some(Host::Domain("localhost")),
            };
            server.scheme() == "https" || (server.scheme() == "http" && is_this_machine)
        };
        let url = url.unwrap_or(["https://github.com", "https://gitlab.com"][forge as usize]);
        let server = Url::parse(url).ok().filter(is_safe);
        let advice = || {
            format!("{} must be the forge's home page, such as https://git.example.com", forge.url_variable())
        };
        Ok(Account { forge, server: server.ok_or_else(advice)?, token })
    }

    /// The project's path, such as `acme/shop`, if the remote is on this account's server.
    pub(crate) fn project_of(&self, remote: &Remote) -> Option<String> {
        let page = Url::parse(&remote.web_page()).ok().filter(|page| page.host() == self.server.host())?;
        let path = page.path().strip_prefix(self.server.path().trim_end_matches('/')).unwrap_or(page.path());
        Some(path.trim_matches('/').to_owned())
    }

    /// With no slash at its end.
    pub(crate) fn api(&self) -> String {
        let server = self.server.as_str().trim_end_matches('/');
        match (self.forge, self.server.host_str().unwrap_or_default()) {
            (Forge::GitHub, host) if host == "github.com" || host.ends_with(".ghe.com") => {
                format!("https://api.{host}")
            }
            (Forge::GitHub, _) => format!("{server}/api/v3"),
            (Forge::GitLab, _) => format!("{server}/api/v4"),
        }
    }

    pub(crate) fn headers(&self) -> Vec<(&'static str, String)> {
        match self.forge {
            Forge::GitHub => vec![
                ("authorization", format!("Bearer {}", self.token)),
                ("accept", "application/vnd.github+json".to_owned()),
                ("x-github-api-version", "2022-11-28".to_owned()),
            ],
            Forge::GitLab => vec![("private-token", self.token.clone())],
        }
    }
}
