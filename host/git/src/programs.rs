//! Finds out whether a repository could make someone else's git start a program.

use std::path::Path;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use crate::{Deadline, Error, process, work_tree_root};

const TIMEOUT: Duration = Duration::from_secs(30);
/// The one hook that `git status` and `git diff` run.
const HOOK: &str = "post-index-change";
/// How `ls-files --stage` starts the entry of a submodule.
const SUBMODULE_MODE: &str = "160000 ";

/// The first setting or hook, of the repository around `folder` or of a submodule, that a plain
/// `git status`, `diff` or `log` there could run. The user's own settings do not count.
pub fn program_of_repository(folder: &Path, cancel: &CancellationToken) -> Result<Option<String>, Error> {
    let deadline = Deadline::new(TIMEOUT, cancel);
    let mut tops = Vec::from_iter(work_tree_root(folder));
    while let Some(top) = tops.pop() {
        let ask = |arguments: &[&str]| process::run(&top, arguments, &deadline);
        let listed = ask(&["config", "--list", "--show-scope", "-z"])?;
        let settings = settings_of_repository(&listed);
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
            files.split('\0').filter_map(|entry| entry.strip_prefix(SUBMODULE_MODE)?.split_once('\t'));
        let inner = submodules.filter_map(|(_, path)| work_tree_root(&top.join(path)));
        tops.extend(inner.filter(|inner| !top.starts_with(inner)));
    }
    Ok(None)
}

/// The keys and values that the repository itself sets. Git lists a scope, and then a key with its value.
fn settings_of_repository(listed: &str) -> Vec<(&str, &str)> {
    let mut settings = Vec::new();
    let mut fields = listed.split('\0');
    while let (Some(scope), Some(setting)) = (fields.next(), fields.next()) {
        if matches!(scope, "local" | "worktree") {
            settings.push(setting.split_once('\n').unwrap_or((setting, "")));
        }
    }
    settings
}

/// The key of the first setting that names a program.
fn program_among<'a>(settings: &[(&'a str, &str)]) -> Option<&'a str> {
    let is_partial_clone =
        settings.iter().any(|(key, _)| key.ends_with(".promisor") || *key == "extensions.partialclone");
    settings.iter().find(|(key, value)| runs_program(key, value, is_partial_clone)).map(|(key, _)| *key)
}

fn runs_program(key: &str, value: &str, is_partial_clone: bool) -> bool {
    let section = key.split('.').next().unwrap_or_default();
    let name = key.rsplit('.').next().unwrap_or_default();
    match (section, name) {
        ("core", "fsmonitor") => !matches!(value, "" | "true" | "false"),
        ("filter", "clean" | "smudge" | "process")
        | ("diff", "external" | "command" | "textconv")
        | ("gpg", "program")
        | ("hook", "command") => true,
        // Only a partial clone reaches its remote in order to read.
        ("core", "sshcommand" | "gitproxy" | "askpass")
        | ("credential", "helper")
        | ("remote", "uploadpack" | "vcs")
        | ("protocol", "allow") => is_partial_clone,
        _ => false,
    }
}
