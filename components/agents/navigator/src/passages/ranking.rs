//! Gives each line its chance of holding the answer, and picks passages by those chances.

use std::ops::Range;

use inquest_fitted::{Features, softmax};
use inquest_sdk::{Evidence, Host, QuestionKind};

use super::chunks::{self, Found};
use super::features::Measure;
use crate::judge::Choice;
use crate::search::{Citation, Search, request};
use crate::text::{Text, shape};
use crate::topic::Matched;

/// A passage after the first is shown only if it adds this much to the chance that the answer is shown.
const LEAST_GAIN: f32 = 0.008;
/// How many of the best lines are tried for each passage.
const LINES_TRIED: usize = 100;
/// In this many of the first chunks, a line that decides is a candidate even if it has no word of the question.
const CHUNKS_READ_CLOSELY: usize = 10;
/// The measures of the best line that confidence rests on, and their names there.
const REPORTED: [(&str, &str); 6] = [
    ("search_score", "search_score"),
    ("line_words", "words_on_line"),
    ("passage_in_context", "words_in_passage"),
    ("line_pair", "words_adjacent"),
    ("in_docs", "from_docs"),
    ("defines_named_symbol", "subject_resolved"),
];

pub struct Ranking {
    pub chunks: Vec<Found>,
    /// The likeliest first.
    pub lines: Vec<RankedLine>,
}

pub struct RankedLine {
    pub chunk: usize,
    pub line: usize,
    pub chance: f32,
    score: f32,
    pub features: Features,
}

pub struct Passage {
    pub chunk: usize,
    /// The line that it was chosen for.
    pub focus: usize,
    pub lines: Range<usize>,
    /// That of all its lines together.
    pub chance: f32,
}

impl Ranking {
    pub fn new(search: &mut Search<impl Host>) -> Result<Self, String> {
        let chunks = chunks::gather(search)?;
        let measure = Measure::new(search, &chunks);
        let mut places = Vec::new();
        let mut measured = Vec::new();
        for (chunk, found) in chunks.iter().enumerate() {
            let (text, shared) = (&found.text, measure.chunk(found));
            let first = text.lines.iter().position(|line| line.is_quotable());
            for (place, line) in text.lines.iter().enumerate().filter(|(_, line)| line.is_quotable()) {
                let is_near_a_word = !text.matched_in(place.saturating_sub(2)..place + 2).is_empty();
                if is_near_a_word
                    || chunk < CHUNKS_READ_CLOSELY
                        && (shape::is_condition(&line.text) || shape::is_failure(&line.text))
                    || line.defines.is_some()
                    || Some(place) == first
                    || !text.in_name.is_empty() && chunk < 4
                {
                    places.push((chunk, place));
                    measured.push(measure.line(text, place, shared.clone()));
                }
            }
        }
        let shown = |candidate: usize| {
            let (chunk, line) = places[candidate];
            vec![chunks[chunk].text.excerpt(&chunks[chunk].text.passage(line))]
        };
        let is_adding = search.kind == QuestionKind::HowTo && search.reading.new_thing().is_some();
        let variant = if is_adding { "adding" } else { search.kind.name() };
        let scores = search.judge.score(Choice::Lines, variant, &measured, &shown);
        let scored = places.iter().zip(measured).zip(softmax(&scores).into_iter().zip(scores));
        let mut lines = Vec::from_iter(scored.map(|((&(chunk, line), features), (chance, score))| {
            RankedLine { chunk, line, chance, score, features }
        }));
        lines.sort_by(|a, b| b.score.total_cmp(&a.score));
        let ranking = Self { chunks, lines };
        ranking.report(search);
        Ok(ranking)
    }

    /// Says how well the repository matches, which tells a question that it has no answer to.
    fn report(&self, search: &Search<impl Host>) {
        let Some(best) = self.lines.first() else { return };
        search.achieved("best_line_score", best.score / 10.0);
        for (feature, name) in REPORTED {
            search.achieved(name, best.features.get(feature));
        }
        let weights = search.topic.with_absent_words();
        let texts = || self.chunks.iter().map(|found| &found.text);
        let in_chunk = |text: &Text| weights.share((text.in_whole | text.in_path).exact());
        search.achieved("words_in_a_chunk", texts().map(in_chunk).fold(0.0, f32::max));
        let sources = || texts().filter(|text| text.evidence.purpose == "source");
        search.achieved("words_in_source", sources().map(in_chunk).fold(0.0, f32::max));
        let in_code = sources().flat_map(|text| {
            text.lines
                .iter()
                .filter(|line| line.is_code())
                .map(|line| line.matched | text.in_name | text.in_path)
        });
        search.achieved(
            "words_in_code",
            in_code.map(|matched| weights.share(matched.exact())).fold(0.0, f32::max),
        );
        let (uncommon, everyday) = search.topic.absent_shares();
        search.achieved("absent_uncommon_share", uncommon);
        search.achieved("absent_everyday_share", everyday);
        let uncommon = search.topic.uncommon();
        let in_code = |text: &Text| {
            let lines = text.lines.iter().filter(|line| line.is_code()).map(|line| line.matched);
            (Matched::union(lines) | text.in_path).exact()
        };
        let best_share = sources().map(|text| uncommon.share(in_code(text))).fold(0.0, f32::max);
        search
            .achieved("uncommon_words_not_in_code", if uncommon.is_empty() { 0.0 } else { 1.0 - best_share });
        let matches = texts().map(|text| (text.in_whole | text.in_path).count());
        search.achieved("most_words_together", matches.fold(0.0, f32::max).min(6.0) / 6.0);
        search.achieved("in_other_language", search.reading.other_language().is_some());
        search.achieved("is_follow_up", search.earlier.is_followed());
        search.achieved(
            "adds_something",
            search.kind == QuestionKind::HowTo && search.reading.new_thing().is_some(),
        );
        let rarest = search.topic.rarest();
        search.achieved("rarest_word_shown", rarest.share(self.text(best.chunk).in_whole));
        search.achieved(
            "rarest_word_in_source",
            sources().map(|text| rarest.share(text.in_whole.exact())).fold(0.0, f32::max),
        );
        search.achieved(
            "any_words_adjacent",
            self.lines.iter().any(|line| line.features.get("line_pair") > 0.0) || search.topic.len() < 2,
        );
    }

    pub fn text(&self, chunk: usize) -> &Text {
        &self.chunks[chunk].text
    }

    pub fn evidence(&self, chunk: usize) -> &Evidence {
        &self.text(chunk).evidence
    }

    /// Up to `most` passages of up to `room` lines in all, from the chunks that `may_show` accepts. Each is the one
    /// that adds the most to the chance that the answer is shown.
    pub fn passages(&self, most: usize, mut room: usize, may_show: impl Fn(&Text) -> bool) -> Vec<Passage> {
        let tried = Vec::from_iter(
            self.lines.iter().filter(|line| may_show(self.text(line.chunk))).take(LINES_TRIED),
        );
        let mut chosen: Vec<Passage> = Vec::new();
        let mut entries = 0;
        loop {
            let widen = |line: &&RankedLine| {
                let mut lines = self.text(line.chunk).passage(line.line);
                for other in chosen.iter().filter(|other| other.chunk == line.chunk) {
                    match line.line {
                        at if at < other.lines.start => lines.end = lines.end.min(other.lines.start),
                        at if at >= other.lines.end => lines.start = lines.start.max(other.lines.end),
                        _ => return None,
                    }
                }
                let is_new_entry = chosen.iter().all(|other| other.chunk != line.chunk);
                let inside =
                    tried.iter().filter(|other| other.chunk == line.chunk && lines.contains(&other.line));
                let passage = Passage {
                    chunk: line.chunk,
                    focus: line.line,
                    chance: inside.map(|it| it.chance).sum(),
                    lines,
                };
                // Its signature takes a line too.
                (passage.lines.len() < room && (entries < most || !is_new_entry))
                    .then_some((passage, line.chance))
            };
            let worth = |(passage, own): &(Passage, f32)| passage.chance + own;
            let Some((best, _)) = tried.iter().filter_map(widen).max_by(|a, b| worth(a).total_cmp(&worth(b)))
            else {
                break;
            };
            if best.chance < LEAST_GAIN && !chosen.is_empty() {
                break;
            }
            room -= best.lines.len() + 1;
            entries += usize::from(chosen.iter().all(|other| other.chunk != best.chunk));
            chosen.push(best);
        }
        chosen
    }

    /// Cites passages, each under the signature of the definition that holds it. Those of one chunk stay together,
    /// and those of the first chunk are cited for `first_reason`.
    pub fn citations(
        &self,
        search: &Search<impl Host>,
        passages: &[Passage],
        first_reason: &'static str,
    ) -> Result<Vec<Citation>, String> {
        let mut chunks: Vec<usize> = Vec::new();
        for passage in passages {
            chunks.extend(Some(passage.chunk).filter(|chunk| !chunks.contains(chunk)));
        }
        let mut citations = Vec::new();
        for (place, (&chunk, earlier_signature)) in
            chunks.iter().zip(self.earlier_signatures(search, &chunks)?).enumerate()
        {
            let text = self.text(chunk);
            let reason = match () {
                () if place == 0 => first_reason,
                () if text.is_prose => "described",
                () => "also",
            };
            let mut ranges = Vec::new();
            for passage in passages.iter().filter(|passage| passage.chunk == chunk) {
                let line = &text.lines[passage.focus];
                let context = text
                    .signature_above(passage.focus)
                    .or(line.parent)
                    .filter(|_| line.defines.is_none() && line.heading.is_none());
                let below = (passage.focus..text.lines.len())
                    .find(|&at| !text.lines[at].is_comment && text.lines[at].defines.is_some());
                let commented = below.filter(|&at| text.start_of_comment(at) <= passage.focus);
                ranges.extend(commented.or(context).map(|line| line..line + 1));
                ranges.push(passage.lines.clone());
            }
            ranges.sort_by_key(|range| range.start);
            ranges.dedup_by(|next, kept| {
                let touches = next.start <= kept.end;
                kept.end = if touches { kept.end.max(next.end) } else { kept.end };
                touches
            });
            let Evidence { repository, path, name, .. } = &text.evidence;
            citations
                .extend(earlier_signature.map(|line| Citation::line(repository, path, line, reason, name)));
            citations.extend(ranges.iter().map(|range| Citation {
                span: text.span(range),
                reason,
                subject: name.clone(),
            }));
        }
        Ok(citations)
    }

    /// A long function is several chunks, and only the first has its signature.
    fn earlier_signatures(
        &self,
        search: &Search<impl Host>,
        chunks: &[usize],
    ) -> Result<Vec<Option<u32>>, String> {
        let evidence = Vec::from_iter(chunks.iter().map(|&chunk| self.evidence(chunk)));
        let find = |it: &&Evidence| request("find", &it.repository, format!("{}:{}", it.path, it.start_line));
        let found = search.ask_map(&Vec::from_iter(evidence.iter().map(find)))?;
        let line = |(listing, evidence): (Option<inquest_sdk::map::Listing>, &&Evidence)| {
            let holder = listing?.target?;
            (matches!(holder.kind.as_str(), "function" | "method" | "constructor")
                && holder.line < evidence.start_line)
                .then_some(holder.line)
        };
        Ok(found.into_iter().zip(&evidence).map(line).collect())
    }

    /// Cites the best passages as the answer, and says what they achieve. The first is returned.
    pub fn answer(
        &self,
        search: &mut Search<impl Host>,
        most: usize,
        room: usize,
    ) -> Result<Option<Passage>, String> {
        let passages = self.passages(most, room, |_| true);
        let Some(first) = passages.first() else { return Ok(None) };
        search.achieved("first_passage_chance", first.chance);
        search.achieved("shown_chance", passages.iter().map(|passage| passage.chance).sum::<f32>());
        let mut citations = self.citations(search, &passages, "answer")?;
        citations.push(Citation {
            span: self.text(first.chunk).span(&(first.focus..first.focus + 1)),
            reason: "focus",
            subject: String::new(),
        });
        search.cite(citations)?;
        Ok(passages.into_iter().next())
    }
}
