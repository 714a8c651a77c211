//! Finds the groups in a file's text: the entries of a block, the items on a line, and lines of one shape.

use std::collections::BTreeMap;

use inquest_sdk::words;

use super::group::{Group, Member};
use crate::text::{Line, Text, shape};
use crate::topic::Matched;

const MOST_MEMBERS: usize = 150;

pub fn groups(text: &Text) -> Vec<Group> {
    // By sort, the line that they lie under, and what else they share.
    let mut alike = BTreeMap::<(&'static str, Option<usize>, String), Vec<usize>>::new();
    let mut run = 0;
    for (place, line) in text.lines.iter().enumerate().filter(|(_, line)| line.is_quotable()) {
        let item = shape::item(line.text.trim_start_matches(['/', '!', '#', ' ']).trim_start_matches("* * "))
            .or(shape::item(&line.text));
        if text.is_prose || line.is_comment {
            let is_item = item.is_some() && !line.is_example;
            // A line that is no item, and does not go on from one, ends a list.
            if !is_item
                && (place == 0 || text.lines[place - 1].text.is_empty() && line.indent == 0 || !text.is_prose)
            {
                run = place;
            }
            let key = match () {
                () if is_item => ("items", Some(run), line.indent.to_string()),
                () if line.heading.is_some() => ("headings", line.parent, String::new()),
                () if line.text.starts_with(".. ") => {
                    ("directives", line.parent, shape::first_word(&line.text).to_owned())
                }
                () => continue,
            };
            alike.entry(key).or_default().push(place);
        } else if !shape::is_attribute(&line.text) && !shape::is_import(&line.text) {
            shapes_of(text, place).into_iter().for_each(|key| alike.entry(key).or_default().push(place));
        }
    }

    let mut groups = Vec::new();
    let mut seen = Vec::new();
    for ((sort, header, _), places) in
        alike.into_iter().filter(|(_, places)| (2..=MOST_MEMBERS).contains(&places.len()))
    {
        if !seen.contains(&places) {
            groups.push(group(
                text,
                sort,
                header,
                places.iter().map(|&place| member(text, place, name_of(&text.lines[place]))).collect(),
            ));
            seen.push(places);
        }
    }
    for (place, line) in text.lines.iter().enumerate() {
        let names = items_on_line(line);
        if names.len() >= 2
            && !(text.matched_in(place.saturating_sub(2)..place + 1) | text.in_path).is_empty()
        {
            groups.push(group(
                text,
                "inline",
                Some(place),
                names.into_iter().map(|name| member(text, place, name)).collect(),
            ));
        }
    }
    groups
}

/// The groups that a line of code is a member of.
fn shapes_of(text: &Text, place: usize) -> Vec<(&'static str, Option<usize>, String)> {
    let line = &text.lines[place];
    let mut shapes = Vec::new();
    if !line.text.starts_with(['}', ')', ']']) && line.text != "end" && line.parent.is_some() {
        shapes.push(("block", line.parent, String::new()));
    }
    let first = shape::first_word(&line.text);
    if matches!(first, "case" | "when")
        || line.text.contains(" =>")
        || shape::is_condition(&line.text) && !shape::strings(&line.text).is_empty()
    {
        shapes.push(("cases", text.signature_above(place), String::new()));
    }
    for (at, _) in line
        .text
        .match_indices(['(', '['])
        .filter(|(at, _)| line.text[at + 1..].starts_with(['"', '\'', ':']))
    {
        shapes.extend(
            shape::names(&line.text[..at]).next_back().map(|callee| ("same_call", None, callee.to_owned())),
        );
    }
    let is_in_function = is_in_function(text, place);
    let assigned = shape::assignment(&line.text)
        .map(|(name, _)| name)
        .filter(|name| !is_in_function || shape::is_constant(name));
    if let Some(name) = line.defines.as_deref().or(assigned) {
        let mut parts = Vec::new();
        words::words(name, |word| parts.extend((!word.compound).then(|| word.text.to_lowercase())));
        let sort = if line.defines.is_some() { "definition" } else { "value" };
        if let [first, .., last] = &parts[..] {
            shapes.push(("same_prefix", None, format!("{sort} {first}")));
            shapes.push(("same_suffix", None, format!("{sort} {last}")));
        }
        let before = line.text.split_once(name).map_or("", |(before, _)| before);
        shapes.push(("same_start", line.parent, format!("{before}{}", name.starts_with('_'))));
    } else if is_in_function && line.text.contains('(') {
        shapes.push((
            "same_statement",
            text.signature_above(place),
            line.text.split('(').next().unwrap_or_default().to_owned(),
        ));
    }
    shapes.dedup();
    shapes
}

/// The strings on a line, or the names between its commas or bars.
fn items_on_line(line: &Line) -> Vec<&str> {
    let strings = shape::strings(&line.text);
    if strings.len() >= 2 {
        return strings;
    }
    let inside = line.text.split_once(['{', '[', '(', '=', ':']).map_or(line.text.as_str(), |(_, rest)| rest);
    let parts = Vec::from_iter(
        inside.split([',', '|', ';']).filter(|part| (1..=2).contains(&shape::names(part).count())),
    );
    if parts.len() >= 3 && line.defines.as_ref().is_none_or(|_| line.text.contains("enum")) {
        return parts.into_iter().filter_map(|part| shape::names(part).next_back()).collect();
    }
    Vec::new()
}

fn name_of(line: &Line) -> &str {
    let text = shape::item(&line.text).unwrap_or(&line.text);
    let assigned =
        shape::assignment(text).map(|(name, _)| name).filter(|_| !text.starts_with(['"', '\'', '`', '(']));
    let is_keyword =
        |word: &&str| matches!(*word, "case" | "when" | "pub" | "public" | "const" | "self" | "this");
    let plain = || {
        if line.heading.is_some() {
            text.trim_start_matches(['#', ' '])
        } else {
            shape::names(text).find(|word| !is_keyword(word)).unwrap_or(text)
        }
    };
    line.defines.as_deref().or(assigned).or(shape::strings(text).first().copied()).unwrap_or_else(plain)
}

fn member(text: &Text, place: usize, name: &str) -> Member {
    let line = &text.lines[place];
    Member {
        path: text.evidence.path.clone(),
        line: text.number(place),
        name: name.to_owned(),
        text: line.text.clone(),
        matched: line.matched,
    }
}

fn group(text: &Text, sort: &'static str, header: Option<usize>, members: Vec<Member>) -> Group {
    let first = (members[0].line - text.evidence.start_line) as usize;
    let top = header.unwrap_or(first);
    let owners = Matched::union(text.ancestors(top).map(|above| text.lines[above].matched));
    let comment = text
        .matched_in(text.start_of_comment(top).min(top.saturating_sub(usize::from(text.is_prose) * 2))..top);
    let header = header
        .filter(|&place| text.lines[place].is_quotable())
        .map(|place| member(text, place, name_of(&text.lines[place])));
    let path = &text.evidence.path;
    let named = header
        .as_ref()
        .filter(|_| !text.is_prose && sort != "items")
        .map(|header| format!("`{}` of {path}", header.name));
    Group {
        sort,
        repository: text.evidence.repository.clone(),
        title: named.unwrap_or_else(|| path.clone()),
        header,
        members,
        context: owners | comment | text.in_path,
        is_prose: text.is_prose,
        is_in_function: is_in_function(text, first),
    }
}

fn is_in_function(text: &Text, place: usize) -> bool {
    let signature = text.signature_above(place).map_or("", |above| &text.lines[above].text);
    signature.contains('(') && !shape::has_name(signature, "class")
}
