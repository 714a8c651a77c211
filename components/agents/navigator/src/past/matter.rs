//! Finds the code that a question about the past is about.

use inquest_sdk::{Evidence, Host, Past, Query, Reading, Span};

use super::changelog;
use crate::search::Search;
use crate::subject::Subject;

const CHUNKS_SEARCHED: u32 = 24;
/// Following lines back takes time, so only this many chunks are: of code, and of docs or tests.
const CODE_FOLLOWED: usize = 10;
const OTHERS_FOLLOWED: usize = 2;
const MOST_PATHS: usize = 4;

/// What is asked about. With no text and no path, the whole repository.
#[derive(Default)]
pub struct Matter {
    /// The question's words for it, without the paths.
    pub text: String,
    /// The files and folders that the question names, or the ends of their paths.
    pub paths: Vec<String>,
    /// The definition that the question names.
    pub definition: Option<Evidence>,
    /// The code that matches the text, the best first, with that definition ahead of it.
    pub evidence: Vec<Evidence>,
}

pub fn ids(evidence: &[Evidence]) -> Vec<String> {
    evidence.iter().map(|evidence| evidence.id.clone()).collect()
}

/// Those of the best chunks whose lines are worth following back, in the same order.
pub fn followed(chunks: impl Iterator<Item = Evidence>) -> Vec<Evidence> {
    let mut room = [CODE_FOLLOWED, OTHERS_FOLLOWED];
    let fits = |chunk: &Evidence| {
        let left = &mut room[usize::from(!matches!(chunk.purpose.as_str(), "source" | "config"))];
        left.checked_sub(1).map(|less| *left = less).is_some()
    };
    chunks.filter(fits).collect()
}

impl Matter {
    pub fn find(search: &Search<impl Host>, past: &Past) -> Result<Matter, String> {
        let topic = past.topic(&search.text);
        // One plain word may be the name of a folder.
        let only_word = Some(topic.as_str()).filter(|topic| !topic.is_empty() && !topic.contains(' '));
        let mut paths: Vec<&str> = past.paths().into_iter().chain(only_word).take(MOST_PATHS).collect();
        paths.dedup();
        paths.retain(|path| first_within(search, path).is_some());
        let is_of_text = |word: &&str| {
            !paths.iter().any(|path| word.contains(path.trim_end_matches('/')))
                && (paths.is_empty()
                    || !["file", "folder", "directory", "module", "package", "crate"].contains(word))
        };
        let text = past.topic(&topic.split(' ').filter(is_of_text).collect::<Vec<_>>().join(" "));
        let mut matter =
            Matter { text, paths: paths.into_iter().map(str::to_owned).collect(), ..Matter::default() };
        if matter.text.is_empty() {
            return Ok(matter);
        }
        matter.definition = named_definition(search, &matter.text)?;
        let paths = matter.paths.iter().flat_map(|path| patterns(path)).collect();
        let query = Query {
            text: matter.text.clone(),
            limit: CHUNKS_SEARCHED,
            paths,
            per_file: Some(4),
            ..Query::default()
        };
        matter.evidence = followed(matter.definition.clone().into_iter().chain(search.host.find(&query)?));
        if let Some(entry) = changelog::best_chunk(search, &matter.text) {
            matter
                .evidence
                .extend(Some(entry).filter(|entry| matter.evidence.iter().all(|it| it.id != entry.id)));
        }
        Ok(matter)
    }

    /// The same, for finding the commit that made or deleted it. The words of a path then count as its text.
    pub fn as_one_thing(&self, search: &Search<impl Host>) -> (String, Vec<Evidence>) {
        match self.paths.first().filter(|_| self.text.is_empty()) {
            Some(path) => (path.replace(['/', '.'], " "), Vec::from_iter(first_within(search, path))),
            None => (self.text.clone(), self.evidence.clone()),
        }
    }
}

fn patterns(path: &str) -> [String; 2] {
    let path = path.trim_start_matches("./").trim_matches('/');
    [format!("**/{path}"), format!("**/{path}/**")]
}

/// A chunk of the file or folder, if there is one. A word that is no valid pattern names none.
fn first_within(search: &Search<impl Host>, path: &str) -> Option<Evidence> {
    let query = Query { text: path.to_owned(), limit: 1, paths: patterns(path).into(), ..Query::default() };
    search.host.find(&query).ok()?.pop()
}

fn named_definition(search: &Search<impl Host>, text: &str) -> Result<Option<Evidence>, String> {
    let is_one_name = !text.contains(' ') && text.starts_with(char::is_uppercase);
    if Reading::new(text).symbols().is_empty() && !is_one_name {
        return Ok(None);
    }
    let Some(Subject { repository, definition, .. }) = Subject::named(search)? else { return Ok(None) };
    let span = Span {
        repository,
        path: definition.path,
        start_line: definition.line,
        end_line: definition.end_line,
    };
    Ok(search.host.lines(&[span])?.pop().flatten())
}
