//! Scores the groups, and cites every member of the best.

use inquest_fitted::{Features, softmax};
use inquest_sdk::{Evidence, Host, Span};
use rustc_hash::FxHashMap;

use super::group::{Group, Member};
use super::{in_text, on_map};
use crate::judge::{Choice, Excerpt};
use crate::passages::Ranking;
use crate::search::{Citation, Search};
use crate::text::{Text, shape};
use crate::topic::Matched;

const FILES_READ: usize = 8;
/// A file is read around its best line, in this many spans of the longest that the host gives.
const SPANS_OF_FILE: u32 = 3;
const SPAN_LINES: u32 = 400;
const MOST_GROUPS: usize = 5;
/// A further group is shown if it has this chance, and while there is room.
const LEAST_CHANCE: f32 = 0.015;
/// The chances of this many lines around a group count for it.
const NEAR: u32 = 4;
const LINES: usize = 56;
const MOST_MEMBERS_SHOWN: usize = 80;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let mut groups = on_map::groups(search, ranking)?;
    for text in best_files(search, ranking)? {
        groups.extend(in_text::groups(&text));
    }
    let measure = Measure::new(ranking);
    let measured = Vec::from_iter(groups.iter().map(|group| measure.features(search, group)));
    let shown = |place: usize| {
        let excerpt = |it: &Member| Excerpt {
            path: it.path.clone(),
            start_line: it.line,
            end_line: it.line,
            text: it.text.clone(),
        };
        groups[place]
            .header
            .iter()
            .chain(groups[place].members.iter().take(MOST_MEMBERS_SHOWN))
            .map(excerpt)
            .collect()
    };
    let scores = search.judge.score(Choice::Groups, "", &measured, &shown);
    let mut ranked = Vec::from_iter(groups.iter().zip(softmax(&scores)));
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let Some(&(best, best_chance)) = ranked.first() else {
        search.achieved("list_closed", false);
        return ranking.answer(search, MOST_GROUPS, LINES).map(drop);
    };

    let mut citations = Vec::new();
    let mut shown: Vec<&Group> = Vec::new();
    let mut shown_chance = 0.0;
    for (group, chance) in
        ranked.into_iter().take_while(|(_, chance)| *chance >= LEAST_CHANCE.min(best_chance))
    {
        let is_shown =
            |it: &&Member| shown.iter().flat_map(|other| &other.members).any(|other| other.name == it.name);
        if group.members.iter().filter(is_shown).count() * 5 >= group.members.len() * 4 {
            shown_chance += chance;
        } else if shown.is_empty()
            || shown.len() < MOST_GROUPS && citations.len() + group.members.len() <= LINES
        {
            citations.extend(cite(group, shown.is_empty()));
            shown.push(group);
            shown_chance += chance;
        }
    }
    note_limits(search, best);
    search.achieved("list_closed", best.is_closed());
    search.achieved("group_score", scores.iter().copied().fold(f32::MIN, f32::max) / 10.0);
    search.achieved("first_group_chance", best_chance);
    search.achieved("groups_chance", shown_chance);
    let is_new = |text: &Text| shown.iter().all(|group| group.members[0].path != text.evidence.path);
    let passages = ranking.passages(2, LINES.saturating_sub(citations.len()).min(LINES / 4), is_new);
    citations.extend(ranking.citations(search, &passages, "also")?);
    search.cite(citations)
}

fn note_limits(search: &mut Search<impl Host>, best: &Group) {
    if best.members.len() > MOST_MEMBERS_SHOWN {
        search.note_gap(format!(
            "{MOST_MEMBERS_SHOWN} of the list's {} entries are shown.",
            best.members.len()
        ));
    } else if best.is_prose {
        search.note_gap("This list is from the docs. The code may have more.".to_owned());
    } else if !best.is_closed() {
        search.note_gap(format!(
            "These are lines of one shape in {}. Others may be written in another way, or elsewhere.",
            best.members[0].path
        ));
    }
}

/// Its title is the subject of its first citation, and the name of a member that of its own.
fn cite(group: &Group, is_first: bool) -> Vec<Citation> {
    let line = |it: &Member, reason, subject: &str| {
        Citation::line(&group.repository, &it.path, it.line, reason, subject)
    };
    let (heading, member) = if is_first { ("list", "member") } else { ("other-list", "other-member") };
    let mut citations = vec![line(group.header.as_ref().unwrap_or(&group.members[0]), heading, &group.title)];
    for it in group.members.iter().take(MOST_MEMBERS_SHOWN) {
        let mut citation = line(it, member, &it.name);
        // A file's first line may be no more than the start of a comment.
        citation.span.end_line += u32::from(group.sort == "folder");
        citations.push(citation);
    }
    citations
}

fn best_files(search: &Search<impl Host>, ranking: &Ranking) -> Result<Vec<Text>, String> {
    let mut spans: Vec<Span> = Vec::new();
    for line in &ranking.lines {
        let Evidence { repository, path, start_line, .. } = ranking.evidence(line.chunk);
        if spans.len() < FILES_READ * SPANS_OF_FILE as usize && spans.iter().all(|span| span.path != *path) {
            let first = start_line.saturating_sub(SPANS_OF_FILE * SPAN_LINES / 2).max(1);
            let starts = (0..SPANS_OF_FILE).map(|span| first + span * SPAN_LINES);
            spans.extend(starts.map(|start_line| Span {
                repository: repository.clone(),
                path: path.clone(),
                start_line,
                end_line: start_line + SPAN_LINES - 1,
            }));
        }
    }
    let join = |pieces: &[Option<Evidence>]| {
        let content =
            Vec::from_iter(pieces.iter().flatten().filter_map(|piece| piece.content.as_deref())).join("\n");
        let whole = Evidence { content: Some(content), name: String::new(), ..pieces[0].clone()? };
        Some(Text::new(whole, &search.topic))
    };
    Ok(search.host.lines(&spans)?.chunks(SPANS_OF_FILE as usize).filter_map(join).collect())
}

/// What the ranking of lines says of lines and files.
struct Measure<'a> {
    lines: FxHashMap<(&'a str, u32), f32>,
    files: FxHashMap<&'a str, (f32, &'a Evidence)>,
}

impl<'a> Measure<'a> {
    fn new(ranking: &'a Ranking) -> Self {
        let mut measure = Self { lines: FxHashMap::default(), files: FxHashMap::default() };
        for line in &ranking.lines {
            let text = ranking.text(line.chunk);
            measure.lines.insert((&text.evidence.path, text.number(line.line)), line.chance);
            measure.files.entry(&text.evidence.path).or_insert((0.0, &text.evidence)).0 += line.chance;
        }
        measure
    }

    fn features(&self, search: &Search<impl Host>, group: &Group) -> Features {
        let (topic, members) = (&search.topic, &group.members);
        let (weights, last) = (topic.by_rarity(), topic.last());
        let share = |has: &dyn Fn(&Member) -> bool| {
            members.iter().filter(|it| has(it)).count() as f32 / members.len() as f32
        };
        let mean = |of: &dyn Fn(&Member) -> f32| members.iter().map(of).sum::<f32>() / members.len() as f32;
        let chance = |it: &Member| self.lines.get(&(it.path.as_str(), it.line)).copied().unwrap_or(0.0);
        let header = group.header.as_ref().map(|it| it.matched).unwrap_or_default();
        let in_members = Matched::union(members.iter().map(|it| it.matched));
        let mut features = Features::default();
        features.flag(group.sort, true);
        features.flag("prose", group.is_prose);
        features.flag("in_function", group.is_in_function);
        features.flag("statements", group.is_in_function && group.sort == "block");
        features.count("size", members.len());
        features.flag("two", members.len() == 2);
        features.flag("over_twenty", members.len() > 20);
        features.add("header_words", weights.share(header));
        features.add("header_last_word", last.share(header));
        features.add("context_words", weights.share(group.context));
        features.add("header_in_context", weights.share(header | group.context));
        features.add("all_words", weights.share(header | group.context | in_members));
        features.add("member_words", mean(&|it| weights.share(it.matched)));
        features.add("name_words", mean(&|it| weights.share(topic.matched(&it.name))));
        features.add("name_last_word", mean(&|it| last.share(topic.matched(&it.name))));
        features.add("members_with_a_word", share(&|it| !it.matched.is_empty()));
        features.add("strings", share(&|it| !shape::strings(&it.text).is_empty()));
        features.add("constants", share(&|it| shape::is_constant(&it.name)));
        features.add("capitalised", share(&|it| it.name.starts_with(char::is_uppercase)));
        features.add("private", share(&|it| it.name.starts_with('_')));
        features.add("entries", share(&|it| it.text.ends_with(',')));
        features.add("short", share(&|it| shape::names(&it.text).count() <= 3));
        features.add("definitions", share(&|it| shape::defined_name(&it.text).is_some()));
        features.add(
            "repeated_names",
            share(&|it| members.iter().filter(|other| other.name == it.name).count() > 1),
        );
        features.add("members_chance", members.iter().map(chance).sum::<f32>().min(1.0).sqrt());
        let (first, end) = (&members[0], &members[members.len() - 1]);
        let top = group
            .header
            .as_ref()
            .filter(|header| header.path == first.path)
            .map_or(first.line, |header| header.line);
        if first.path == end.path {
            let around = (top.saturating_sub(NEAR)..=end.line + NEAR)
                .filter_map(|line| self.lines.get(&(first.path.as_str(), line)));
            features.add("chance_around", around.sum::<f32>().sqrt());
            features.count("spread", end.line.saturating_sub(first.line) as usize / members.len());
        }
        features.add("name_length", mean(&|it| (it.name.len().min(30) as f32) / 30.0));
        features.add("names_of_several_words", share(&|it| it.name.contains(' ')));
        features.add(
            "same_first_word",
            share(&|it| shape::first_word(&it.text) == shape::first_word(&members[members.len() / 2].text)),
        );
        features.add("mean_chance", mean(&chance).sqrt());
        if let Some(header) = &group.header {
            features.add("header_chance", chance(header).sqrt());
            features.add("header_is_topic", topic.share_of_name(&header.name));
            features.flag("enum", header.text.to_lowercase().contains("enum"));
            features.flag("assigned", shape::assignment(&header.text).is_some());
            features.flag("introduced", header.text.ends_with(':') && group.is_prose);
        }
        if let Some((chance, evidence)) =
            self.files.get(group.header.as_ref().unwrap_or(&members[0]).path.as_str())
        {
            features.add("file_chance", chance.sqrt());
            features.add("file_words", weights.share(topic.matched(&evidence.path)));
            features.flag("in_test", evidence.purpose == "test");
            features.flag("in_config", evidence.purpose == "config");
            features.flag("in_changelog", evidence.path.to_lowercase().contains("change"));
        }
        features
    }
}
