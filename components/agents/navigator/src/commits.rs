//! Finds the commits behind the best matches.

use inquest_sdk::{Case, Evidence, Host, Selection};

use crate::search::Search;

/// For a preset that does not set `commits`.
const DEFAULT_COMMITS: u32 = 5;

/// Following lines back takes time, so give few chunks.
pub fn choose(search: &mut Search<impl Host>, followed: &[Evidence]) -> Result<(), String> {
    if !search.case.granted("history") || followed.is_empty() {
        return Ok(());
    }
    let ids: Vec<String> = followed.iter().map(|evidence| evidence.id.clone()).collect();
    let history =
        search.host.explain(&search.text, &ids, search.case.count_setting("commits", DEFAULT_COMMITS))?;
    if let Some(best) = history.commits.first() {
        search.choose(followed.iter().find(|evidence| best.touches.contains(&evidence.id)), "match", "");
    }
    for commit in history.commits {
        let selection = Selection { id: commit.id, reason: "history".to_owned(), subject: String::new() };
        search.findings.selections.push(selection);
    }
    search.findings.gaps.extend(history.gaps);
    Ok(())
}
