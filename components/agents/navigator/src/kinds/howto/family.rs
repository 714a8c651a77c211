//! Finds the things of the sort that is to be added: the implementers of a type, or the files of a folder.

use std::collections::HashSet;

use inquest_sdk::map::{Definition, Part};
use inquest_sdk::{Host, short_name, words};

use crate::passages::Ranking;
use crate::search::{ALL, Search, is_of_tests_or_examples, request};
use crate::text::shape;

const TYPES_TRIED: usize = 6;
const FOLDERS_TRIED: usize = 3;
/// A folder with fewer files than this is no family of like things.
const FEWEST_FILES: usize = 3;
/// Files with these names serve their folder, and are not among its members.
const SERVING_FILES: [&str; 10] =
    ["index", "mod", "__init__", "base", "common", "util", "utils", "helpers", "types", "doc"];

pub struct Family {
    pub repository: String,
    /// The type that its members implement, unless they are the files of a folder.
    pub base: Option<Definition>,
    /// The smallest first.
    pub members: Vec<Member>,
    pub readme: Option<String>,
    /// How well its name and its files fit the question.
    pub fit: f32,
}

pub struct Member {
    /// That of its type, or of its file.
    pub name: String,
    /// The terms of its name that most others lack: `mysql`, of `dialect_mysql`.
    pub own_terms: HashSet<String>,
    pub path: String,
    pub definition: Option<Definition>,
    lines: u32,
}

/// The best fit first.
pub fn find(search: &Search<impl Host>, ranking: &Ranking) -> Result<Vec<Family>, String> {
    let Some(noun) = search.reading.new_thing() else { return Ok(Vec::new()) };
    let mut families = of_types(search, ranking, noun)?;
    families.extend(of_folders(search, ranking, noun)?);
    for family in &mut families {
        keep_own_terms(&mut family.members);
        family.members.sort_by_key(|member| member.lines);
        let is_in_family = |path: &str| {
            family.members.iter().any(|member| member.path == path)
                || family.base.as_ref().is_some_and(|base| base.path == path)
        };
        let lines = ranking.lines.iter().filter(|line| is_in_family(&ranking.evidence(line.chunk).path));
        let names = Vec::from_iter(family.members.iter().map(|member| member.path.as_str())).join(" ");
        family.fit += lines.map(|line| line.chance).sum::<f32>().sqrt()
            + search.topic.by_rarity().share(search.topic.matched(&names)) / 2.0
            + (family.members.len().min(8) as f32).ln() / 6.0;
    }
    families.retain(|family| !family.members.is_empty());
    families.sort_by(|a, b| b.fit.total_cmp(&a.fit));
    Ok(families)
}

/// How well the name of a type or a folder says what is to be added. It is 0 if it does not have the noun.
fn fit_of_name(search: &Search<impl Host>, name: &str, noun: &str) -> f32 {
    let topic = &search.topic;
    let matched = topic.matched(name);
    let has_noun = topic.of_words(noun).share(matched) >= 0.5 || words::terms(name) == words::terms(noun);
    f32::from(has_noun) * (topic.by_rarity().share(matched) + topic.share_of_name(name))
}

fn of_types(search: &Search<impl Host>, ranking: &Ranking, noun: &str) -> Result<Vec<Family>, String> {
    let mut names: Vec<&str> = Vec::new();
    for line in &ranking.lines {
        let types = shape::names(&ranking.text(line.chunk).lines[line.line].text)
            .filter(|name| name.starts_with(char::is_uppercase) && !shape::is_constant(name));
        for name in types.filter(|name| fit_of_name(search, name, noun) > 0.0) {
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
    }
    // The shortest names are most often those of the base types.
    names.sort_by(|a, b| search.topic.share_of_name(b).total_cmp(&search.topic.share_of_name(a)));
    names.truncate(TYPES_TRIED);
    let requests = Vec::from_iter(names.iter().map(|name| request("implementers", "", (*name).to_owned())));
    let mut families = Vec::new();
    for (name, listing) in names.iter().zip(search.ask_map(&requests)?) {
        let Some(listing) = listing.filter(|it| it.target.is_some()) else { continue };
        let implementers = listing.edges.into_iter().filter_map(|edge| edge.holder);
        let members = implementers.filter(|it| !is_of_tests_or_examples(it)).map(|it| Member {
            name: short_name(&it.symbol).to_owned(),
            own_terms: HashSet::new(),
            path: it.path.clone(),
            lines: it.end_line.saturating_sub(it.line),
            definition: Some(it),
        });
        families.push(Family {
            repository: listing.repository,
            base: listing.target,
            members: members.collect(),
            readme: None,
            fit: fit_of_name(search, name, noun),
        });
    }
    Ok(families)
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default()
}

fn of_folders(search: &Search<impl Host>, ranking: &Ranking, noun: &str) -> Result<Vec<Family>, String> {
    let outline = search.host.outline(ALL)?;
    let sources = ranking.chunks.iter().map(|found| &found.text.evidence).filter(|it| it.purpose == "source");
    let mut folders: Vec<&str> = Vec::new();
    for path in sources.map(|it| &it.path).chain(&outline) {
        let folder = path.rsplit_once('/').map(|(folder, _)| folder);
        folders
            .extend(folder.filter(|it| fit_of_name(search, stem(it), noun) > 0.0 && !folders.contains(it)));
    }
    let mut families = Vec::new();
    for folder in folders.into_iter().take(FOLDERS_TRIED) {
        let parts = search.host.parts("", folder, false)?;
        let is_member = |part: &&Part| {
            let name = stem(&part.path);
            !part.is_folder && part.purpose == "source" && !SERVING_FILES.contains(&name)
        };
        let members = Vec::from_iter(parts.iter().filter(is_member).map(|part| Member {
            name: stem(&part.path).to_owned(),
            own_terms: HashSet::new(),
            path: part.path.clone(),
            definition: None,
            lines: part.source_lines,
        }));
        if members.len() >= FEWEST_FILES {
            families.push(Family {
                repository: String::new(),
                base: None,
                members,
                readme: parts.iter().find(|part| stem(&part.path) == "README").map(|it| it.path.clone()),
                fit: fit_of_name(search, stem(folder), noun),
            });
        }
    }
    Ok(families)
}

/// The terms of the parts of a name, without that of the whole.
pub fn parts_of(name: &str) -> HashSet<String> {
    let mut terms = HashSet::new();
    words::words(name, |word| terms.extend((!word.compound).then(|| words::term(word))));
    terms
}

fn keep_own_terms(members: &mut [Member]) {
    let all = Vec::from_iter(members.iter().map(|member| parts_of(&member.name)));
    let is_shared = |term: &String| all.iter().filter(|terms| terms.contains(term)).count() * 2 > all.len();
    for (member, terms) in members.iter_mut().zip(&all) {
        member.own_terms = terms.iter().filter(|term| !is_shared(term)).cloned().collect();
        if member.own_terms.is_empty() {
            member.own_terms.clone_from(terms);
        }
    }
}
