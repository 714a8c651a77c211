//! Finds the groups that span files: the implementers of a type, the files of a folder, and routes and the like.

use inquest_sdk::map::{Edge, Listing, Request};
use inquest_sdk::{Host, short_name};

use super::group::{Group, Member};
use crate::passages::Ranking;
use crate::search::{Search, is_of_tests_or_examples, request};
use crate::text::shape;

const TYPES_TRIED: usize = 10;
const FOLDERS_TRIED: usize = 3;
const LABELS: [&str; 3] = ["routes", "commands", "environment"];

pub fn groups(search: &Search<impl Host>, ranking: &Ranking) -> Result<Vec<Group>, String> {
    let mut names: Vec<&str> = Vec::new();
    let mut folders: Vec<(&str, &str)> = Vec::new();
    for line in ranking.lines.iter().filter(|line| ranking.evidence(line.chunk).purpose == "source") {
        let text = ranking.text(line.chunk);
        let on_line = &text.lines[line.line];
        let is_type = |name: &&str| {
            name.starts_with(char::is_uppercase)
                && (on_line.defines.is_some() || !search.topic.matched(name).is_empty())
        };
        for name in shape::names(&on_line.text).filter(is_type) {
            names.extend(Some(name).filter(|name| names.len() < TYPES_TRIED && !names.contains(name)));
        }
        let folder = text
            .evidence
            .path
            .rsplit_once('/')
            .map(|(folder, _)| (text.evidence.repository.as_str(), folder));
        folders.extend(folder.filter(|it| {
            folders.len() < FOLDERS_TRIED && !folders.contains(it) && !search.topic.matched(it.1).is_empty()
        }));
    }

    let mut requests =
        Vec::from_iter(names.iter().map(|name| request("implementers", "", (*name).to_owned())));
    requests.extend(LABELS.map(|label| request("outline", "", label.to_owned())));
    let mut groups = Vec::new();
    for (request, listing) in requests.iter().zip(search.ask_map(&requests)?) {
        groups.extend(listing.map(|listing| of_listing(search, request, listing)));
    }
    for (repository, folder) in folders {
        let parts = search
            .host
            .parts(repository, folder, false)?
            .into_iter()
            .filter(|part| !part.is_folder && part.purpose == "source");
        let member = |path: String| {
            let name = path
                .rsplit('/')
                .next()
                .and_then(|name| name.split('.').next())
                .unwrap_or_default()
                .to_owned();
            Member { matched: search.topic.matched(&name), text: name.clone(), name, path, line: 1 }
        };
        let members = parts
            .map(|part| member(part.path))
            .filter(|it| !matches!(it.name.as_str(), "__init__" | "mod" | "index"))
            .collect();
        let context = search.topic.matched(folder.rsplit('/').next().unwrap_or_default());
        groups.push(Group {
            sort: "folder",
            repository: repository.to_owned(),
            title: format!("the files of {folder}"),
            header: None,
            members,
            context,
            is_prose: false,
            is_in_function: false,
        });
    }
    groups.retain(|group| group.members.len() >= 2);
    Ok(groups)
}

fn of_listing(search: &Search<impl Host>, request: &Request, listing: Listing) -> Group {
    let member = |path: &str, line, name: &str| Member {
        path: path.to_owned(),
        line,
        name: name.to_owned(),
        text: name.to_owned(),
        matched: search.topic.matched(name),
    };
    let mut members: Vec<Member> = Vec::new();
    for Edge { path, line, holder, to, .. } in &listing.edges {
        let name = if listing.target.is_some() {
            holder.as_ref().map_or("", |it| short_name(&it.symbol))
        } else {
            &to.symbol
        };
        if !is_of_tests_or_examples(holder.as_ref().unwrap_or(to))
            && !name.is_empty()
            && members.iter().all(|other| other.name != name)
        {
            members.push(member(path, *line, name));
        }
    }
    let (sort, title) = match &listing.target {
        Some(base) => ("implementers", format!("the implementers of `{}`", base.symbol)),
        None => ("labels", format!("the {} on the map", request.target)),
    };
    let also_called = if request.target == "environment" { "env variables vars" } else { "" };
    Group {
        sort,
        title,
        header: listing.target.map(|base| member(&base.path, base.line, &base.symbol)),
        repository: listing.repository,
        members,
        context: search.topic.matched(&request.target) | search.topic.matched(also_called),
        is_prose: false,
        is_in_function: false,
    }
}
