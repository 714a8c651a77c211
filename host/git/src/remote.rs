//! Understands git URLs as people paste them, and keeps their credentials out of sight.
//!
//! gix-url and git-url-parse are not used, because they would only split the URL: links to a branch or a
//! file, the stored identity and the errors that never quote the input would all still be needed here.

use std::fmt;
use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::Error;

/// Each scheme with its usual port.
const SCHEMES: &[(&str, &str)] =
    &[("https", "443"), ("http", "80"), ("ssh", "22"), ("git", "9418"), ("file", "")];

const PUBLIC_FORGES: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "codeberg.org"];

/// A repository elsewhere, and perhaps one of its branches or tags.
#[derive(Clone)]
pub struct Remote {
    /// One of [`SCHEMES`], or `None` for `user@host:path`, whose path starts in the user's home.
    scheme: Option<&'static str>,
    /// An ssh account, which is no secret and is needed to connect.
    account: Option<String>,
    /// With the port, unless that is the usual one.
    host: String,
    /// With `.git` if it was given, since some servers need it.
    path: String,
    reference: Option<String>,
    pub(crate) credentials: Option<Credentials>,
}

#[derive(Clone)]
pub(crate) struct Credentials {
    pub user: String,
    pub password: String,
}

impl Remote {
    /// Whether `text` is meant as a URL rather than as a path or a name.
    pub fn looks_like(text: &str) -> bool {
        let text = text.trim();
        match text.split_once("://") {
            Some((scheme, _)) => {
                !scheme.is_empty() && scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+')
            }
            None => text.split_once(':').is_some_and(|(authority, path)| {
                let names_a_host = authority.contains('@') || (authority.contains('.') && path.contains('/'));
                names_a_host && !authority.contains(['/', ' ']) && !authority.starts_with('.')
            }),
        }
    }

    pub fn parse(text: &str) -> Result<Remote, Error> {
        let text = text.trim();
        if !Remote::looks_like(text) {
            return Err(Error::BadUrl("it names no host"));
        }
        if text.contains(char::is_control) {
            return Err(Error::BadUrl("it holds a control character"));
        }
        let (scheme, authority, path) = split(text)?;
        let (user_info, host) =
            authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        let (path, reference) = repository_and_reference(scheme, path)?;
        let host = canonical_host(scheme, host)?;
        let mut remote = Remote { scheme, account: None, host, path, reference, credentials: None };
        if !Remote::looks_like(&remote.url()) && user_info.is_none_or(str::is_empty) {
            return Err(Error::BadUrl("it names no host"));
        }
        if let Some(user_info) = user_info.filter(|user_info| !user_info.is_empty()) {
            let (user, password) = user_info.split_once(':').unwrap_or((user_info, ""));
            if remote.is_http() {
                remote.credentials = Some(Credentials { user: decode(user)?, password: decode(password)? });
            } else if is_plain_name(user) {
                remote.account = Some(user.to_owned());
            } else {
                return Err(Error::BadUrl("its user name is not valid"));
            }
        }
        Ok(remote)
    }

    /// The URL without credentials. Parsing it gives the same repository and reference.
    pub fn location(&self) -> String {
        self.reference.iter().fold(self.url(), |url, name| format!("{url}/tree/{}", escape_reference(name)))
    }

    /// The same for every spelling of one repository and reference.
    pub fn identity(&self) -> String {
        // Two web ports are two servers, whereas ssh has a port of its own on the same server.
        let host = if self.is_http() { &self.host } else { self.host_name() };
        let mut identity = format!("{host}/{}", self.project());
        if self.is_on_public_forge() {
            identity.make_ascii_lowercase();
        }
        self.reference.iter().fold(identity, |identity, name| format!("{identity}/tree/{name}"))
    }

    pub fn name(&self) -> &str {
        self.project().rsplit('/').next().unwrap_or_default()
    }

    /// The user, group or folder just above the repository.
    pub fn owner(&self) -> Option<&str> {
        self.project().rsplit('/').nth(1)
    }

    /// `https`, `http`, `ssh`, `git` or `file`.
    pub fn scheme(&self) -> &str {
        self.scheme.unwrap_or("ssh")
    }

    /// In lowercase, and with the port unless that is the usual one. Empty for `file`.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn has_credentials(&self) -> bool {
        self.credentials.is_some()
    }

    /// The same remote with `.git` at the end of its path, unless that is there already.
    pub(crate) fn with_git_suffix(&self) -> Option<Remote> {
        (!self.path.ends_with(".git")).then(|| Remote { path: format!("{}.git", self.path), ..self.clone() })
    }

    /// What git is given: no credentials and no reference.
    pub(crate) fn url(&self) -> String {
        format!("{}{}{}", self.server(), if self.scheme.is_some() { "/" } else { ":" }, self.path)
    }

    pub(crate) fn server(&self) -> String {
        let scheme = self.scheme.map(|scheme| format!("{scheme}://")).unwrap_or_default();
        let account = self.account.as_ref().map(|account| format!("{account}@")).unwrap_or_default();
        format!("{scheme}{account}{}", self.host)
    }

    /// The repository's home page, if its host is a forge.
    pub fn web_page(&self) -> String {
        let server = if self.is_http() { self.server() } else { format!("https://{}", self.host_name()) };
        format!("{server}/{}", self.project())
    }

    pub(crate) fn reference(&self) -> Option<&str> {
        self.reference.as_deref()
    }

    /// The host without its port.
    pub fn host_name(&self) -> &str {
        split_port(&self.host).0
    }

    pub(crate) fn is_on_public_forge(&self) -> bool {
        PUBLIC_FORGES.contains(&self.host_name())
    }

    /// The same repository on another host. `None` if that is no host's name.
    pub(crate) fn on_host(&self, host: &str) -> Option<Remote> {
        Some(Remote { host: canonical_host(self.scheme, host).ok()?, ..self.clone() })
    }

    fn project(&self) -> &str {
        without_suffix(&self.path)
    }

    fn is_http(&self) -> bool {
        matches!(self.scheme, Some("http" | "https"))
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.location())
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Remote").field(&self.location()).finish()
    }
}

/// The scheme, the authority and the path.
fn split(text: &str) -> Result<(Option<&'static str>, &str, &str), Error> {
    let (scheme, (authority, path)) = match text.split_once("://") {
        None => (None, text.split_once(':').unwrap_or((text, ""))),
        Some((scheme, rest)) => {
            let scheme = scheme.to_ascii_lowercase();
            let known = SCHEMES.iter().find(|(known, _)| *known == scheme.trim_start_matches("git+"));
            let known = known.ok_or(Error::BadUrl("its scheme is not https, http, ssh, git or file"))?;
            (Some(known.0), rest.split_once('/').unwrap_or((rest, "")))
        }
    };
    let is_web = matches!(scheme, Some("http" | "https"));
    Ok((scheme, authority, if is_web { path.split(['?', '#']).next().unwrap_or_default() } else { path }))
}

fn canonical_host(scheme: Option<&str>, host: &str) -> Result<String, Error> {
    let host = host.to_ascii_lowercase();
    if scheme == Some("file") {
        let local = host.is_empty() || host == "localhost";
        return local.then(String::new).ok_or(Error::BadUrl("a file URL starts with file:///"));
    }
    let (name, port) = split_port(&host);
    let address = name.strip_prefix('[').and_then(|name| name.strip_suffix(']'));
    if !is_plain_name(name) && address.is_none_or(|address| address.parse::<std::net::Ipv6Addr>().is_err()) {
        return Err(Error::BadUrl("its host is not valid"));
    }
    match port {
        Some(port) if port.parse::<u16>().is_err() => Err(Error::BadUrl("its port is not a number")),
        Some(port) if !SCHEMES.contains(&(scheme.unwrap_or_default(), port)) => Ok(host),
        _ => Ok(name.to_owned()),
    }
}

fn split_port(host: &str) -> (&str, Option<&str>) {
    host.rsplit_once(':')
        .filter(|_| !host.ends_with(']'))
        .map_or((host, None), |(name, port)| (name, Some(port)))
}

/// A leading dash would make it an option of ssh.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
}

/// Splits `group/name/tree/feature/x`, GitLab's `group/name/-/tree/feature/x`, or a link to a file.
fn repository_and_reference(scheme: Option<&str>, path: &str) -> Result<(String, Option<String>), Error> {
    let parts: Vec<&str> = path.split('/').map(str::trim).filter(|part| !part.is_empty()).collect();
    let is_folder = scheme == Some("file") && Path::new("/").join(path).is_dir();
    // In `owner/tree/x` it is the repository that is called "tree".
    let starts_reference =
        |&at: &usize| matches!(parts[at], "tree" | "blob") && (at >= 2 || parts[0].ends_with(".git"));
    let marker = (1..parts.len().saturating_sub(1)).find(starts_reference).filter(|_| !is_folder);
    let mut repository = &parts[..marker.unwrap_or(parts.len())];
    if marker.is_some_and(|at| at > 2) {
        repository = repository.strip_suffix(&["-"]).unwrap_or(repository);
    }
    let repository = repository.join("/");
    let name = without_suffix(&repository).rsplit('/').next().unwrap_or_default();
    if matches!(name, "" | "." | ".." | "-") || repository.starts_with(['-', ':']) {
        return Err(Error::BadUrl("it names no repository"));
    }
    // A password with a raw `/` in it would otherwise be taken for a path, and shown.
    if scheme != Some("file") && repository.contains('@') {
        return Err(Error::BadUrl("it has an `@` after the host; in a password, write `/` as %2F"));
    }
    let reference = marker.map(|at| decode(&parts[at + 1..].join("/"))).transpose()?;
    if reference
        .as_ref()
        .is_some_and(|name| name.split('/').any(|part| part.is_empty() || part != part.trim()))
    {
        return Err(Error::BadUrl("what follows /tree/ is not the name of a branch or tag"));
    }
    let root = if scheme.is_none() && path.starts_with('/') { "/" } else { "" };
    Ok((format!("{root}{repository}"), reference))
}

fn without_suffix(path: &str) -> &str {
    path.strip_suffix(".git").unwrap_or(path).trim_matches('/')
}

fn decode(text: &str) -> Result<String, Error> {
    let decoded = percent_decode_str(text).decode_utf8().ok().filter(|text| !text.contains(char::is_control));
    decoded.map(String::from).ok_or(Error::BadUrl("it holds a % escape that is not text"))
}

fn escape_reference(name: &str) -> String {
    name.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace(':', "%3A")
}
