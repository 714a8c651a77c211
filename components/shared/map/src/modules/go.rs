//! Go's packages, which are folders under the path that a `go.mod` declares.

use super::found::Found;
use crate::facts::{folder_of, join};
use crate::files::Files;

/// Each module's path and folder, the longest path first.
pub struct GoModules(Vec<(String, String)>);

impl GoModules {
    pub fn read(files: &Files) -> Self {
        let declared = |&manifest: &usize| {
            let text = files.text(manifest);
            let path =
                text.lines().find_map(|line| line.strip_prefix("module"))?.split_whitespace().next()?;
            Some((path.trim_matches('"').to_owned(), folder_of(files.source.path(manifest)).to_owned()))
        };
        let mut modules: Vec<_> = files.named("go.mod").iter().filter_map(declared).collect();
        modules.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        Self(modules)
    }

    pub fn find(&self, files: &Files, import: &str) -> Found {
        let in_module = self.0.iter().find_map(|(path, folder)| {
            let rest = import.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            Some(join(folder, rest))
        });
        // With no `go.mod`, a folder that ends the import's path is taken for it.
        let mut endings = import.match_indices('/').map(|(at, _)| &import[at + 1..]);
        let is_guessed = self.0.is_empty() && import.split('/').next().is_some_and(|host| host.contains('.'));
        let guess = || endings.find(|ending| is_guessed && files.has_folder(ending)).map(str::to_owned);
        in_module.or_else(guess).map_or(Found::Outside, |folder| Found::Namespace(format!("/{folder}")))
    }
}
