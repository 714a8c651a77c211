//! Finds the code in question, asks for its story, and chooses the reasons to show.

use inquest_sdk::history::{Event, Story};
use inquest_sdk::{Case, Evidence, Host, Past, Span};

use super::reasons::{Place, Reason, Weigher};
use crate::passages::Ranking;
use crate::past::{
    best_passages, choose_change, choose_passage, choose_timeline, followed, ids, report_story,
};
use crate::search::{Citation, Search};
use crate::text::Text;

/// For a preset that does not set `commits`, and how many of them are cited.
const DEFAULT_COMMITS: u32 = 5;
const COMMITS_CITED: usize = 3;
/// A commit after the first is cited only if it has this chance.
const LEAST_CHANCE: f64 = 0.03;
/// A passage that scores less is not called the reason. Another is shown if it has this share of the best's score.
const LEAST_SCORE: f32 = 0.22;
const LEAST_SHARE_OF_BEST: f32 = 0.6;
/// From 0 to 1, how surely the lines in question are those that it names, or those that best match it.
const OF_NAMED_LINES: f32 = 0.8;
const OF_BEST_LINE: f32 = 0.2;
/// The least chance of a commit that wrote the very number that is asked about.
const CHANCE_WITH_NUMBER: f64 = 0.6;
const MOST_PASSAGES: usize = 4;
/// For the comments above lines that the question names.
const LINES_ABOVE: u32 = 12;
const LONGEST_CODE_QUOTE: u32 = 8;
/// A chunk that holds one of this many best lines stands high, wherever the search put it.
const BEST_LINES: usize = 6;
const CHUNKS_FOR_MODEL: usize = 6;

/// What a question is about.
struct Code {
    /// The words to look for in the history.
    text: String,
    /// Each with how well it matches, from 0 to 1.
    chunks: Vec<(Text, f32)>,
    followed: Vec<Evidence>,
    /// The lines that the question names, or else that best match it.
    lines: Option<Span>,
    is_named: bool,
}

pub fn gather(search: &mut Search<impl Host>) -> Result<bool, String> {
    let past = Past::new(&search.case.question);
    let code = match named_lines(search, &past)? {
        Some(code) => code,
        None => best_matches(search)?,
    };
    let mut story = Story::default();
    if search.case.granted("history") {
        let event = if code.is_named { Event::Decided } else { past.event() };
        let limit = search.case.count_setting("commits", DEFAULT_COMMITS);
        story = search.host.trace(&code.text, &ids(&code.followed), event, limit)?;
    }
    report_story(search, &story, COMMITS_CITED);
    if has_asked_number(&search.case.question, &code, &story) {
        let first = story.changes.iter_mut().take(1);
        first.for_each(|change| change.commit.score = change.commit.score.max(CHANCE_WITH_NUMBER));
    }

    let in_question = match traced_line(&code, &story) {
        Some((lines, certainty)) if !code.is_named && certainty >= OF_BEST_LINE => Some((lines, certainty)),
        _ => {
            code.lines.clone().map(|lines| (lines, if code.is_named { OF_NAMED_LINES } else { OF_BEST_LINE }))
        }
    };
    let lines = in_question.clone().map(|(lines, _)| lines);
    let weigher = Weigher {
        topic: &search.topic,
        weights: search.topic.of_words(if code.is_named { "" } else { &code.text }),
        in_question,
    };
    let mut reasons = weigher.in_history(&story);
    reasons.extend(code.chunks.iter().flat_map(|(text, standing)| weigher.in_chunk(text, *standing)));
    reasons.sort_by(|a, b| b.score.total_cmp(&a.score));
    let passages: Vec<_> = story.changes.iter().map(|change| weigher.passages_of(change)).collect();

    choose_reasons(search, &reasons)?;
    search.cite(Vec::from_iter(lines.map(|span| Citation {
        span,
        reason: "code",
        subject: String::new(),
    })))?;
    for (place, (change, passages)) in story.changes.iter().zip(&passages).enumerate() {
        let reason = match place {
            0 => "decided",
            _ if place < COMMITS_CITED && change.commit.score >= LEAST_CHANCE => "related",
            _ => "history",
        };
        choose_change(search, change, reason, passages.first().map(|passage| &passage.range));
        if let Some(second) = passages.get(1).filter(|second| place == 0 && second.reason >= 0.5) {
            choose_change(search, change, reason, Some(&second.range));
        }
    }
    story.merge.iter().for_each(|merge| choose_change(search, merge, "merge", None));
    choose_timeline(search, &story);
    search.choose(code.followed.iter().take(CHUNKS_FOR_MODEL), "match", "");
    // The reply lists commits in the order in which they are first chosen.
    let first_choices = story.changes.iter().map(|change| change.commit.id.clone());
    let ranked = first_choices.map(|id| inquest_sdk::Selection {
        id,
        reason: "history".to_owned(),
        subject: String::new(),
    });
    search.findings.selections.splice(..0, ranked);
    Ok(!search.findings.selections.is_empty())
}

fn named_lines(search: &Search<impl Host>, past: &Past) -> Result<Option<Code>, String> {
    let Some(named) = past.lines() else { return Ok(None) };
    let span = |start_line, end_line| Span {
        repository: String::new(),
        path: named.path.clone(),
        start_line,
        end_line,
    };
    let with_comment = span(named.start.saturating_sub(LINES_ABOVE).max(1), named.end.saturating_add(1));
    let [Some(lines), Some(around)] = &search.host.lines(&[span(named.start, named.end), with_comment])?[..]
    else {
        return Ok(None);
    };
    search.achieved("subject_resolved", true);
    Ok(Some(Code {
        text: inquest_sdk::clip(lines.content.as_deref().unwrap_or_default(), 400),
        chunks: vec![(Text::new(around.clone(), &search.topic), 1.0)],
        lines: Some(span(lines.start_line, lines.end_line.min(lines.start_line + LONGEST_CODE_QUOTE))),
        followed: vec![lines.clone()],
        is_named: true,
    }))
}

fn best_matches(search: &mut Search<impl Host>) -> Result<Code, String> {
    let ranking = Ranking::new(search)?;
    let is_of_code = |chunk: usize| matches!(ranking.evidence(chunk).purpose.as_str(), "source" | "config");
    let best_line = ranking
        .lines
        .iter()
        .find(|it| is_of_code(it.chunk) && ranking.text(it.chunk).lines[it.line].is_code());
    let lines = best_line.map(|it| ranking.text(it.chunk).span(&ranking.text(it.chunk).passage(it.line)));

    let with_best_lines = Vec::from_iter(ranking.lines.iter().take(BEST_LINES).map(|it| it.chunk));
    let mut chunks = Vec::new();
    for (chunk, found) in ranking.chunks.into_iter().enumerate() {
        let searches = [found.by_subject, found.by_question, found.by_kind].into_iter().flatten();
        let places = searches.map(|(place, _)| place).chain(found.defines.is_some().then_some(1));
        let of_line = with_best_lines.iter().position(|other| *other == chunk).map(|place| place + 1);
        let place = places.chain(of_line).min().unwrap_or(usize::MAX);
        chunks.push((found.text, 1.0 / (1.0 + place as f32 / 4.0)));
    }
    chunks.sort_by(|a, b| b.1.total_cmp(&a.1));
    let followed = followed(chunks.iter().map(|(text, _)| text.evidence.clone()));
    let past = Past::new(&search.case.question);
    let text = if past.event() == Event::Decided { search.text.clone() } else { past.topic(&search.text) };
    Ok(Code { text, chunks, followed, lines, is_named: false })
}

/// The line of code that the likeliest commit wrote, as a chunk and a place in it.
fn written_line<'a>(code: &'a Code, story: &Story) -> Option<(&'a Text, usize)> {
    let is_holder = |text: &&Text| Some(&text.evidence.id) == story.holder.as_ref() && !text.is_prose;
    let text = code.chunks.iter().map(|(text, _)| text).find(is_holder)?;
    let line = story.line.checked_sub(text.evidence.start_line)? as usize;
    (line < text.lines.len()).then_some((text, line))
}

/// That line, with that commit's chance.
fn traced_line(code: &Code, story: &Story) -> Option<(Span, f32)> {
    let (text, line) = written_line(code, story)?;
    Some((text.span(&text.passage(line)), story.changes.first()?.commit.score as f32 * 0.4))
}

/// "Why 30 seconds?" points at a line by its number, whatever words the commit's message has.
fn has_asked_number(question: &str, code: &Code, story: &Story) -> bool {
    let Some((text, line)) = written_line(code, story).filter(|_| !code.is_named) else { return false };
    let numbers = |text: &str| {
        let words = text.split(|letter: char| !letter.is_alphanumeric());
        Vec::from_iter(words.filter_map(|word| word.parse::<u64>().ok()))
    };
    let on_line = numbers(&text.lines[line].text);
    numbers(question).iter().any(|number| on_line.contains(number))
}

fn choose_reasons(search: &mut Search<impl Host>, reasons: &[Reason]) -> Result<(), String> {
    let best = reasons.iter().position(|it| it.explains && it.score >= LEAST_SCORE);
    let top_score = reasons.first().map_or(0.0, |first| first.score);
    search.achieved("reason_quoted", best.map_or(0.0, |best| reasons[best].score.min(1.0)));
    search.achieved(
        "reason_is_in_commit",
        best.is_some_and(|best| !matches!(reasons[best].place, Place::Lines(_))),
    );
    search.achieved("best_passage_score", top_score.min(1.0));

    let is_close = |&place: &usize| {
        Some(place) != best
            && reasons[place].score >= (top_score * LEAST_SHARE_OF_BEST).max(LEAST_SCORE / 2.0)
    };
    for place in best.into_iter().chain((0..reasons.len()).filter(is_close)).take(MOST_PASSAGES) {
        let role = if Some(place) == best { "reason" } else { "remark" };
        match &reasons[place].place {
            Place::Message(change, passage) => choose_change(search, change, role, Some(passage)),
            Place::Discussion(discussion, passage) => choose_passage(search, discussion, role, passage),
            Place::Lines(span) => {
                let Some(lines) = search.host.lines(std::slice::from_ref(span))?.pop().flatten() else {
                    continue;
                };
                let content = lines.content.as_deref().unwrap_or_default();
                let sentences =
                    best_passages(content, 0, &search.topic, &search.topic.by_rarity()).into_iter().next();
                choose_passage(search, &lines, role, &sentences.map_or(0..content.len(), |it| it.range));
            }
        }
    }
    Ok(())
}
