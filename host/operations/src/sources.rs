//! The folders and URLs that a caller may have indexed.

use std::path::{Component, Path, PathBuf};

use inquest_engine::{Fault, FaultKind, Remote, Source};

#[derive(Clone)]
pub struct Sources {
    /// With their links resolved.
    pub roots: Vec<PathBuf>,
    /// Each with its port, unless that is the usual one.
    pub hosts: Vec<String>,
    pub schemes: Vec<String>,
}

impl Sources {
    pub(crate) fn url(&self, text: &str) -> Result<Source, Fault> {
        let remote = Remote::parse(text).map_err(|error| Fault::invalid(error.to_string()))?;
        let lists = |allowed: &[String], value: &str| allowed.iter().any(|each| each == value);
        if lists(&self.schemes, remote.scheme()) && lists(&self.hosts, remote.host()) {
            return Ok(Source::Url(text.to_owned()));
        }
        let advice = match remote.scheme() {
            "file" => "Give the folder's path in place of a URL.",
            _ => "The settings git_hosts and git_schemes allow others.",
        };
        Err(Fault::new(
            FaultKind::Forbidden,
            format!("{remote} may not be cloned. {} {advice}", self.allowed_urls()),
        ))
    }

    /// A relative path starts at the first root. A path outside the roots gets the same reply
    /// whether it exists or not.
    pub(crate) fn path(&self, text: &str) -> Result<Source, Fault> {
        let path = self.roots.first().map_or_else(|| PathBuf::from(text), |root| root.join(text));
        let is_inside = |path: &Path| self.roots.iter().any(|root| path.starts_with(root));
        let nearest = path.ancestors().find_map(|folder| Some((folder, dunce::canonicalize(folder).ok()?)));
        let climbs = path.components().any(|part| part == Component::ParentDir);
        match nearest.filter(|(_, real)| is_inside(real)) {
            Some((folder, real)) if folder == path && real.is_dir() => Ok(Source::Path(real)),
            Some(_) if !climbs => {
                Err(Fault::invalid(format!("there is no folder `{text}` on the server; check the path")))
            }
            _ => Err(Fault::new(
                FaultKind::Forbidden,
                format!(
                    "`{text}` may not be indexed. {} Start the server with --root to allow others.",
                    self.allowed_paths()
                ),
            )),
        }
    }

    pub fn allowed_paths(&self) -> String {
        let roots: Vec<String> = self.roots.iter().map(|root| root.display().to_string()).collect();
        match roots.as_slice() {
            [] => "No folder can be indexed.".to_owned(),
            _ => format!("Folders can be indexed under {}.", roots.join(", ")),
        }
    }

    pub fn allowed_urls(&self) -> String {
        if self.hosts.is_empty() || self.schemes.is_empty() {
            return "No URL can be cloned.".to_owned();
        }
        format!("URLs can be cloned over {} from {}.", self.schemes.join(" or "), self.hosts.join(", "))
    }
}
