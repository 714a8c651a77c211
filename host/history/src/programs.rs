//! Finds out whether a repository could make someone else's git start a program.

use std::path::Path;
use std::time::Duration;

use crate::git::{self, Deadline};
use crate::{Error, work_tree_root};

const PATIENCE: Duration = Duration::from_secs(30);
/// The one hook that `git status` and `git diff` run.
const HOOK: &str = "post-index-change";

/// The first setting or hook, of the repository around `folder` or of a submodule, that a plain
/// `git status`, `diff` or `log` there could run. The user's own settings do not count.
pub fn program_of_repository(folder: &Path) -> Result<Option<String>, Error> {
    let deadline = Deadline::after(PATIENCE);
    let mut tops = Vec::from_iter(work_tree_root(folder));
    while let Some(top) = tops.pop() {
        let ask = |arguments: &[&str]| git::run(git::command(&top).args(arguments), "", deadline)?.text(&top);
        let listed = ask(&["config", "--list", "--show-scope", "-z"])?;
        let fields = Vec::from_iter(listed.split('\0'));
        let own = fields.chunks_exact(2).filter(|pair| matches!(pair[0], "local" | "worktree"));
        let settings = Vec::from_iter(own.map(|pair| pair[1].split_once('\n').unwrap_or((pair[1], ""))));
        if let Some(key) = program_among(&settings) {
            return Ok(Some(format!("the git setting `{key}` in {}", top.display())));
        }

        let hook = match settings.iter().rfind(|(key, _)| *key == "core.hookspath") {
            Some((_, hooks)) => top.join(hooks),
            None => top.join(ask(&["rev-parse", "--git-common-dir"])?.trim_end_matches('\n')).join("hooks"),
        }
        .join(HOOK);
        if hook.exists() {
            return Ok(Some(format!("the git hook {}", hook.display())));
        }

        let files = ask(&["ls-files", "--stage", "-z"])?;
        let submodules =
            files.split('\0').filter_map(|entry| entry.strip_prefix("160000 ")?.split_once('\t'));
        let inner = submodules.filter_map(|(_, path)| work_tree_root(&top.join(path)));
        tops.extend(inner.filter(|inner| !top.starts_with(inner)));
    }
    Ok(None)
}

fn program_among<'a>(settings: &[(&'a str, &str)]) -> Option<&'a str> {
    // Only a partial clone reaches its remote in order to read.
    let fetches =
        settings.iter().any(|(key, _)| key.ends_with(".promisor") || *key == "extensions.partialclone");
    let runs = |(key, value): &&(&str, &str)| match (
        key.split('.').next().unwrap_or_default(),
        key.rsplit('.').next().unwrap_or_default(),
    ) {
        ("core", "fsmonitor") => !matches!(*value, "" | "true" | "false"),
        ("filter", "clean" | "smudge" | "process")
        | ("diff", "external" | "command" | "textconv")
        | ("gpg", "program")
        | ("hook", "command") => true,
        ("core", "sshcommand" | "gitproxy" | "askpass")
        | ("credential", "helper")
        | ("remote", "uploadpack" | "vcs")
        | ("protocol", "allow") => fetches,
        _ => false,
    };
    settings.iter().find(runs).map(|(key, _)| *key)
}
