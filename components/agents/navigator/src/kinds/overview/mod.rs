//! "What is this?", of a repository, a folder or a file: what it says of itself, its parts, and where to start.

mod describe;
mod locate;
mod parts;
mod readme;
mod summary;
mod using;

use inquest_sdk::Host;

use crate::search::Search;
use locate::Scope;

/// Returns whether it could tell what is asked about.
pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    let Some(scope) = locate::scope(search)? else { return Ok(false) };
    let mut citations = Vec::new();
    match &scope {
        Scope::File(path) => {
            citations.extend(describe::file(search, path)?);
            citations.extend(parts::of_file(search, path)?);
        }
        Scope::Folder(folder) => {
            let entries = search.host.parts("", folder, false)?;
            citations.extend(describe::folder(search, &entries, folder.is_empty())?);
            citations.extend(parts::of_folder(search, folder)?);
            if folder.is_empty() {
                citations.extend(using::entry_points(search, &entries)?);
                citations.extend(using::commands(search, &entries)?);
            }
        }
    }
    search.achieved("subject_resolved", true);
    search.achieved("description_found", citations.iter().any(|citation| citation.reason == "about"));
    search.achieved("of_whole_repository", matches!(scope, Scope::Folder(folder) if folder.is_empty()));
    let has_any = !citations.is_empty();
    search.cite(citations)?;
    Ok(has_any)
}
