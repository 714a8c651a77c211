//! Links to lines and commits on the forge that a repository came from.

use std::path::{Path, PathBuf};
use std::time::Duration;

use inquest_commits::{Objects, TicketLinks, text};
use inquest_git::Deadline;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

use crate::objects::CatFile;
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
    /// Whether the cited lines are those of `head` itself, and not of the work tree.
    #[serde(default)]
    is_pinned: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Forge {
    GitHub,
    GitLab,
    Bitbucket,
    Gitea,
}

/// The parts in which the links of forges differ.
struct LinkStyle {
    file_route: &'static str,
    commit_route: &'static str,
    /// Without this query, a forge renders Markdown and the like, and has no lines to point at.
    source_view: &'static str,
    before_first_line: &'static str,
    before_last_line: &'static str,
}

impl Forge {
    fn link_style(self) -> LinkStyle {
        match self {
            Forge::GitHub => LinkStyle {
                file_route: "blob",
                commit_route: "commit",
                source_view: "?plain=1",
                before_first_line: "L",
                before_last_line: "-L",
            },
            Forge::GitLab => LinkStyle {
                file_route: "-/blob",
                commit_route: "-/commit",
                source_view: "?plain=1",
                before_first_line: "L",
                before_last_line: "-",
            },
            Forge::Bitbucket => LinkStyle {
                file_route: "src",
                commit_route: "commits",
                source_view: "",
                before_first_line: "lines-",
                before_last_line: ":",
            },
            Forge::Gitea => LinkStyle {
                file_route: "src/commit",
                commit_route: "commit",
                source_view: "?display=source",
                before_first_line: "L",
                before_last_line: "-L",
            },
        }
    }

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
    pub(crate) fn of(root: &Path, pinned: Option<&str>) -> Option<Permalinks> {
        let deadline = &Deadline::after(TIMEOUT);
        let Found::WorkTree(tree) = work_tree::find(root, pinned, deadline).ok()? else { return None };
        let remote = tree.origin(deadline)?;
        let forge = Forge::at(remote.host_name())?;
        Some(Permalinks {
            forge,
            web_page: remote.web_page(),
            head: tree.head,
            top: tree.top,
            prefix: tree.prefix,
            is_pinned: pinned.is_some(),
        })
    }

    pub fn tickets(&self) -> TicketLinks {
        TicketLinks { web_page: self.web_page.clone(), is_on_gitlab: matches!(self.forge, Forge::GitLab) }
    }

    /// A link to lines of a file. `None` if the file is untracked or now differs from the commit,
    /// since the link would then show other lines. Each call asks git for the committed file.
    pub fn file(&self, path: &str, start: u32, end: u32) -> Option<String> {
        let path = format!("{}{path}", self.prefix);
        let (_, committed) =
            CatFile::open(&self.top, &self.head, &Deadline::after(TIMEOUT)).ok()?.at_head(&path).ok()??;
        let present = || work_tree::read_plain_file(&self.top.join(&path)).map(text::decode);
        if !self.is_pinned && !text::decode(committed).lines().eq(present()?.lines()) {
            return None;
        }
        let style = self.forge.link_style();
        let rendered =
            [".md", ".markdown", ".rst", ".adoc", ".org"].iter().any(|e| path.to_lowercase().ends_with(e));
        let query = if rendered { style.source_view } else { "" };
        let mut lines = format!("{}{start}", style.before_first_line);
        if end > start {
            lines += &format!("{}{end}", style.before_last_line);
        }
        let path = utf8_percent_encode(&path, ESCAPED);
        Some(format!("{}/{}/{}/{path}{query}#{lines}", self.web_page, style.file_route, self.head))
    }

    pub fn commit(&self, hash: &str) -> String {
        let route = self.forge.link_style().commit_route;
        format!("{}/{route}/{}", self.web_page, utf8_percent_encode(hash, ESCAPED))
    }
}
