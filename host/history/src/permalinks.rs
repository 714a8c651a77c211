//! Links to lines and commits on the forge that a repository came from.

use std::path::{Path, PathBuf};
use std::time::Duration;

use inquest_git::{Deadline, Remote};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::blobs::Blobs;
use crate::text;
use crate::work_tree::{self, Found};

const TIMEOUT: Duration = Duration::from_secs(5);
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Permalinks {
    forge: Forge,
    web_page: String,
    head: String,
    top: PathBuf,
    prefix: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Forge {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
}

impl Forge {
    /// A company's own forge is known by a name such as `gitlab.example.com`.
    fn at(host: &str) -> Option<Forge> {
        host.split(['.', '-']).find_map(|label| match label {
            "github" => Some(Forge::GitHub),
            "gitlab" => Some(Forge::GitLab),
            "bitbucket" if host == "bitbucket.org" => Some(Forge::Bitbucket),
            "codeberg" | "gitea" | "forgejo" => Some(Forge::Gitea),
            _ => None,
        })
    }
}

impl Permalinks {
    pub(crate) fn of(root: &Path) -> Option<Permalinks> {
        let deadline = &Deadline::after(TIMEOUT);
        let Found::WorkTree(tree) = work_tree::find(root, deadline).ok()? else { return None };
        let origin = inquest_git::run(&tree.top, &["config", "remote.origin.url"], deadline).ok()?;
        let remote = Remote::parse(&origin).ok()?;
        let forge = Forge::at(remote.host_name())?;
        Some(Permalinks {
            forge,
            web_page: remote.web_page(),
            head: tree.head,
            top: tree.top,
            prefix: tree.prefix,
        })
    }

    /// A link to lines of a file. `None` if the file is untracked or now differs from the commit,
    /// since the link would then show other lines. Each call asks git for the committed file.
    pub fn file(&self, path: &str, start: u32, end: u32) -> Option<String> {
        let path = format!("{}{path}", self.prefix);
        let (_, committed) =
            Blobs::open(&self.top, &Deadline::after(TIMEOUT)).ok()?.file(&self.head, &path).ok()??;
        let present = text::decode(work_tree::read_plain_file(&self.top.join(&path))?);
        if !committed.lines().eq(present.lines()) {
            return None;
        }
        // Without the query, a forge renders Markdown and the like, and has no lines to point at.
        let (route, source_view, first, last) = match self.forge {
            Forge::GitHub => ("blob", "?plain=1", "L", "-L"),
            Forge::GitLab => ("-/blob", "?plain=1", "L", "-"),
            Forge::Bitbucket => ("src", "", "lines-", ":"),
            Forge::Gitea => ("src/commit", "?display=source", "L", "-L"),
        };
        let rendered =
            [".md", ".markdown", ".rst", ".adoc", ".org"].iter().any(|e| path.to_lowercase().ends_with(e));
        let query = if rendered { source_view } else { "" };
        let until = if end > start { format!("{last}{end}") } else { String::new() };
        let path = utf8_percent_encode(&path, ESCAPED);
        Some(format!("{}/{route}/{}/{path}{query}#{first}{start}{until}", self.web_page, self.head))
    }

    pub fn commit(&self, hash: &str) -> String {
        let route = match self.forge {
            Forge::GitHub | Forge::Gitea => "commit",
            Forge::GitLab => "-/commit",
            Forge::Bitbucket => "commits",
        };
        format!("{}/{route}/{}", self.web_page, utf8_percent_encode(hash, ESCAPED))
    }
}
