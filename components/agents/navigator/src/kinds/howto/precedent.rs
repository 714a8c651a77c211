//! Finds something of the sort that is to be added.

use inquest_sdk::map::{Definition, Edge, Part};
use inquest_sdk::{Host, short_name, words};

use crate::passages::Ranking;
use crate::search::{ALL, Search, is_of_tests_or_examples, request};
use crate::subject::Subject;
use crate::text::shape;

const TYPES_TRIED: usize = 6;
/// The share of the question that the name of a base type or a folder must have.
const LEAST_SHARE: f32 = 0.2;
/// A folder with fewer files than this is no family of like things.
const FEWEST_SIBLINGS: usize = 3;

pub struct Precedent {
    pub repository: String,
    /// What other code calls it.
    pub name: String,
    /// What it implements, and its own definition.
    pub base: Option<Definition>,
    pub own: Option<Definition>,
    /// The files that speak for its folder, if it is a file among its like.
    pub folder_files: Vec<String>,
}

/// The one that the question likens the new thing to, or an implementer of a type that it names, or a file of a
/// folder that it names.
pub fn find(search: &Search<impl Host>, ranking: &Ranking) -> Result<Option<Precedent>, String> {
    if let Some(name) = search
        .reading
        .likened_to()
        .filter(|name| search.case.keywords.iter().any(|it| it.text == *name && it.files > 0))
    {
        let own = Subject::named(search)?.filter(|it| short_name(&it.definition.symbol) == name);
        let repository = own.as_ref().map(|it| it.repository.clone()).unwrap_or_default();
        return Ok(Some(Precedent {
            repository,
            name: name.to_owned(),
            base: None,
            own: own.map(|it| it.definition),
            folder_files: Vec::new(),
        }));
    }
    match by_type(search, ranking)? {
        Some(implementer) => Ok(Some(implementer)),
        None => by_folder(search),
    }
}

/// One that is small, though not among the very smallest, which are often empty.
fn modest<T>(mut all: Vec<T>, size: impl Fn(&T) -> u32) -> Option<T> {
    all.sort_by_key(size);
    let place = all.len() / 3;
    all.into_iter().nth(place)
}

fn by_type(search: &Search<impl Host>, ranking: &Ranking) -> Result<Option<Precedent>, String> {
    let mut names: Vec<&str> = Vec::new();
    let weights = search.topic.by_rarity();
    for line in &ranking.lines {
        let types = shape::names(&ranking.text(line.chunk).lines[line.line].text)
            .filter(|name| name.starts_with(char::is_uppercase));
        let is_named = |name: &&str| {
            weights.share(search.topic.matched(name)) >= LEAST_SHARE
                && search.topic.share_of_name(name) >= 0.5
        };
        for name in types.filter(is_named) {
            names.extend(Some(name).filter(|name| names.len() < TYPES_TRIED && !names.contains(name)));
        }
    }
    let requests = Vec::from_iter(names.iter().map(|name| request("implementers", "", (*name).to_owned())));
    for listing in search.ask_map(&requests)?.into_iter().flatten() {
        let direct = listing
            .edges
            .into_iter()
            .filter(|edge| edge.distance == 1)
            .filter_map(|Edge { holder, .. }| holder);
        let implementers = Vec::from_iter(direct.filter(|it| !is_of_tests_or_examples(it)));
        if let Some(own) = modest(implementers, |it| it.end_line.saturating_sub(it.line)) {
            let name = short_name(&own.symbol).to_owned();
            return Ok(Some(Precedent {
                repository: listing.repository,
                name,
                base: listing.target,
                own: Some(own),
                folder_files: Vec::new(),
            }));
        }
    }
    Ok(None)
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

fn by_folder(search: &Search<impl Host>) -> Result<Option<Precedent>, String> {
    let paths = search.host.outline(ALL)?;
    let share = |folder: &&str| search.topic.by_rarity().share(search.topic.matched(stem(folder)));
    let mut folders = Vec::from_iter(
        paths.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).filter(|folder| share(folder) > 0.0),
    );
    folders.sort_by(|a, b| share(b).total_cmp(&share(a)));
    folders.dedup();
    for folder in folders.into_iter().take(FEWEST_SIBLINGS) {
        let files = search.host.parts("", folder, false)?.into_iter().filter(|part| !part.is_folder);
        let is_speaker = |part: &Part| {
            matches!(stem(&part.path), "README" | "index" | "mod" | "__init__")
                || stem(&part.path) == stem(folder)
        };
        let (speakers, mut siblings): (Vec<Part>, Vec<Part>) = files.partition(is_speaker);
        siblings.retain(|part| part.purpose == "source");
        let is_family = siblings.len() >= FEWEST_SIBLINGS;
        let Some(file) = modest(siblings, |part| part.source_lines).filter(|_| is_family) else { continue };
        let outline = search.ask_map_once(request("outline", "", file.path.clone()))?.unwrap_or_default();
        // In `dialect_mysql.py`, only `mysql` is its own.
        let mut name = stem(&file.path);
        words::words(stem(&file.path), |word| {
            if !word.compound && search.topic.matched(word.text).is_empty() {
                name = word.text;
            }
        });
        let own = outline.definitions.into_iter().next();
        let folder_files = speakers.into_iter().map(|part| part.path).collect();
        return Ok(Some(Precedent {
            repository: outline.repository,
            name: name.to_owned(),
            base: None,
            own,
            folder_files,
        }));
    }
    Ok(None)
}
