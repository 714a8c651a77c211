//! Weighs each passage that may give the reason: in comments, docs, commits and their discussions.

use std::ops::Range;

use inquest_sdk::history::{Change, Story};
use inquest_sdk::{Evidence, Span};

use crate::past::{Quotable, best_passages, gives_reason};
use crate::text::{Text, shape};
use crate::topic::{Topic, Weights};

/// Of a longer paragraph, the best run of this many lines is taken.
const LONGEST_RUN: usize = 7;
/// A comment is about this many lines below it.
const LINES_BELOW: usize = 4;
/// A comment with less of the question in and around it explains something else.
const LEAST_RELEVANCE: f32 = 0.4;
/// How many of the likeliest commits have their messages read.
const COMMITS_READ: usize = 3;

pub struct Reason<'a> {
    pub place: Place<'a>,
    /// From 0 to about 1.
    pub score: f32,
    /// Whether it explains, and does not only describe.
    pub explains: bool,
}

pub enum Place<'a> {
    Lines(Span),
    Message(&'a Change, Range<usize>),
    Discussion(&'a Evidence, Range<usize>),
}

pub struct Weigher<'a> {
    pub topic: &'a Topic,
    pub weights: Weights,
    /// The lines in question, if they are known, and from 0 to 1 how surely.
    pub in_question: Option<(Span, f32)>,
}

impl Weigher<'_> {
    /// `standing` is from 0 to 1: how well the chunk matches the question.
    pub fn in_chunk(&self, text: &Text, standing: f32) -> Vec<Reason<'static>> {
        let mut reasons = Vec::new();
        for paragraph in paragraphs(text) {
            let runs =
                (paragraph.start..=paragraph.end.saturating_sub(LONGEST_RUN).max(paragraph.start)).rev();
            let runs =
                runs.map(|start| self.weigh(text, start..paragraph.end.min(start + LONGEST_RUN), standing));
            reasons.extend(runs.max_by(|a, b| a.score.total_cmp(&b.score)));
        }
        reasons
    }

    fn weigh(&self, text: &Text, lines: Range<usize>, standing: f32) -> Reason<'static> {
        let prose = text.excerpt(&lines).text;
        let own = text.matched_in(lines.clone());
        let comment_end =
            (lines.end..text.lines.len()).find(|&at| !text.lines[at].is_comment).unwrap_or(text.lines.len());
        let around = text.matched_in(lines.start.saturating_sub(2)..comment_end + LINES_BELOW);
        let near = own | around | text.in_name;
        let shares =
            [own, near, near | text.in_whole | text.in_path].map(|matched| self.weights.share(matched));
        let mut relevance = 0.45 * shares[0] + 0.4 * shares[1] + 0.15 * shares[2];

        let span = text.span(&lines);
        if let Some((wanted, certainty)) =
            self.in_question.as_ref().filter(|(wanted, _)| wanted.path == span.path)
        {
            let is_on_it =
                span.start_line <= wanted.end_line && text.number(comment_end) + 1 >= wanted.start_line;
            relevance += (1.0 - relevance) * certainty * f32::from(is_on_it);
        }
        // A comment inside a function is there to say why, whatever its words. One above it says what it does.
        let is_inside = text.signature_above(lines.start).is_some_and(|above| lines.start > above + 1);
        let is_on_definition = text.lines.get(comment_end).is_some_and(|line| line.defines.is_some());
        let is_remark = !text.is_prose && is_inside && !is_on_definition && !prose.contains("\"\"\"");
        let reason = gives_reason(&prose);
        let explains =
            (reason + 0.3 * f32::from(is_remark && prose.split_whitespace().count() >= 8)).min(1.0);
        let of_purpose = if matches!(text.evidence.purpose.as_str(), "test" | "example" | "generated") {
            0.6
        } else {
            1.0
        };
        let score = relevance * (0.4 + 0.6 * explains) * (0.5 + 0.5 * standing) * of_purpose;
        Reason {
            place: Place::Lines(span),
            score,
            explains: explains >= 0.25 && relevance >= LEAST_RELEVANCE,
        }
    }

    /// The passages of a commit's body, the best first. Failing those, a subject that says why.
    pub fn passages_of(&self, change: &Change) -> Vec<Quotable> {
        let message = &change.commit.message;
        let subject = message.lines().next().unwrap_or_default();
        let mut passages = best_passages(
            message,
            message.find("\n\n").map_or(message.len(), |at| at + 2),
            self.topic,
            &self.weights,
        );
        // A squashed commit's body may only list its parts, and a merge's only repeat a title.
        let is_list =
            |text: &str| text.lines().filter(|line| !line.is_empty()).all(|line| line.starts_with("* "));
        let is_title = |range: &Range<usize>| {
            let is_first = message[subject.len()..range.start].trim().is_empty();
            subject.starts_with("Merge ") && is_first && !message[range.clone()].contains('\n')
        };
        passages
            .retain(|it| it.reason >= 0.5 || !(is_list(&message[it.range.clone()]) || is_title(&it.range)));
        let reason = gives_reason(subject.split_once(' ').map_or("", |(_, after_verb)| after_verb));
        if passages.is_empty() && reason >= 0.75 {
            passages.push(Quotable {
                range: 0..subject.len(),
                reason: 0.5,
                share: self.weights.share(self.topic.matched(subject)),
            });
        }
        passages
    }

    pub fn in_history<'s>(&self, story: &'s Story) -> Vec<Reason<'s>> {
        let reason = |place, chance: f64, passage: &Quotable| Reason {
            place,
            score: (chance as f32).powf(0.7) * (0.3 + 0.3 * passage.reason + 0.4 * passage.share.sqrt()),
            explains: true,
        };
        let first_chance = story.changes.first().map_or(0.0, |first| first.commit.score);
        let commits = story.changes.iter().take(COMMITS_READ).map(|change| (change, change.commit.score));
        let mut reasons = Vec::new();
        for (change, chance) in commits.chain(story.merge.iter().map(|merge| (merge, first_chance * 0.9))) {
            let best = self.passages_of(change).into_iter().next();
            reasons.extend(best.map(|it| reason(Place::Message(change, it.range.clone()), chance, &it)));
        }
        for discussion in &story.discussions {
            let content = discussion.content.as_deref().unwrap_or_default();
            let after_title = content.find("\n\n").map_or(content.len(), |at| at + 2);
            let best = best_passages(content, after_title, self.topic, &self.weights).into_iter().next();
            reasons.extend(
                best.map(|it| {
                    reason(Place::Discussion(discussion, it.range.clone()), first_chance * 0.9, &it)
                }),
            );
        }
        reasons
    }
}

/// The runs of lines that are prose: a paragraph or an item of the docs, a comment, or a line that ends with one.
fn paragraphs(text: &Text) -> Vec<Range<usize>> {
    let mut paragraphs: Vec<Range<usize>> = Vec::new();
    let mut is_open = false;
    for (place, line) in text.lines.iter().enumerate() {
        let is_prose = line.is_quotable()
            && if text.is_prose {
                line.heading.is_none() && !line.text.starts_with("```")
            } else {
                line.is_comment
            };
        let ends_with_comment = [" // ", " # ", " /* "]
            .iter()
            .any(|mark| line.text.split_once(mark).is_some_and(|(_, rest)| rest.split(' ').count() > 3));
        let starts_anew = text.is_prose && shape::item(&line.text).is_some();
        match paragraphs.last_mut() {
            Some(last) if is_prose && is_open && !starts_anew => last.end = place + 1,
            _ if is_prose || (ends_with_comment && !text.is_prose) => paragraphs.push(place..place + 1),
            _ => {}
        }
        is_open = is_prose;
    }
    paragraphs
}
