//! Reads the likeliest steps of a flow, and picks the lines of them that show it.

use inquest_fitted::{Features, softmax};
use inquest_sdk::{Host, Span};
use rustc_hash::FxHashMap;

use super::calls::Graph;
use crate::judge::Choice;
use crate::passages::Ranking;
use crate::search::Search;
use crate::text::{Text, shape};

const FUNCTIONS_READ: usize = 20;
const LONGEST_FUNCTION: u32 = 300;
const MOST_STEPS: usize = 12;
/// What a line counts for once one this near it is shown, since the two say much the same.
const NEAR: u32 = 3;
const NEAR_SHARE: f32 = 0.25;
/// A line is shown if it has this share of the best one's chance.
const LEAST_SHARE: f32 = 0.005;

/// A function that is shown, and which of its lines beside its signature.
pub struct Step {
    pub function: usize,
    pub lines: Vec<u32>,
    /// That of those lines and its signature together.
    pub chance: f32,
}

/// The likeliest step first. Each takes a line for its signature, out of `room`.
pub fn choose(
    search: &Search<impl Host>,
    ranking: &Ranking,
    graph: &Graph,
    chances: &[f32],
    mut room: usize,
) -> Result<Vec<Step>, String> {
    let mut left = scored_lines(search, ranking, graph, chances)?;
    let least = left.iter().map(|it| it.chance).fold(0.0, f32::max) * LEAST_SHARE;
    let mut steps: Vec<Step> = Vec::new();
    while room > 1 {
        let is_shown = |function: usize| steps.iter().any(|step| step.function == function);
        // The first line of a function costs its signature too.
        let worth = |it: &ScoredLine| {
            if is_shown(it.function) || it.is_signature { it.chance } else { it.chance / 2.0 }
        };
        let allowed = (0..left.len()).filter(|&at| match &left[at] {
            it if is_shown(it.function) => it.chance >= least || it.has_words,
            it => it.chance >= least && steps.len() < MOST_STEPS,
        });
        let Some(best) = allowed.max_by(|&a, &b| worth(&left[a]).total_cmp(&worth(&left[b]))) else { break };
        let best = left.swap_remove(best);
        let place = steps.iter().position(|step| step.function == best.function).unwrap_or(steps.len());
        if place == steps.len() {
            let signature = left.extract_if(.., |it| it.function == best.function && it.is_signature);
            steps.push(Step {
                function: best.function,
                lines: Vec::new(),
                chance: signature.map(|it| it.chance).sum(),
            });
            room -= 1;
        }
        steps[place].chance += best.chance;
        if !best.is_signature {
            steps[place].lines.push(best.line);
            room -= 1;
        }
        for near in left.iter_mut().filter(|it| {
            it.function == best.function && it.line.abs_diff(best.line) <= NEAR && it.callee.is_none()
        }) {
            near.chance *= NEAR_SHARE;
        }
    }
    Ok(steps)
}

struct ScoredLine {
    function: usize,
    line: u32,
    is_signature: bool,
    /// Whether it is code that has a word of the question.
    has_words: bool,
    callee: Option<usize>,
    chance: f32,
}

fn scored_lines(
    search: &Search<impl Host>,
    ranking: &Ranking,
    graph: &Graph,
    chances: &[f32],
) -> Result<Vec<ScoredLine>, String> {
    let mut functions = Vec::from_iter((0..chances.len()).filter(|&at| !graph.functions[at].is_type()));
    functions.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
    functions.truncate(FUNCTIONS_READ);
    let span = |&function: &usize| {
        let it = &graph.functions[function].definition;
        Span {
            repository: graph.repository.clone(),
            path: it.path.clone(),
            start_line: it.line,
            end_line: it.end_line.clamp(it.line, it.line + LONGEST_FUNCTION),
        }
    };
    let bodies = search.host.lines(&Vec::from_iter(functions.iter().map(span)))?;
    let texts = Vec::from_iter(
        functions
            .iter()
            .zip(bodies)
            .filter_map(|(&function, body)| Some((function, Text::new(body?, &search.topic)))),
    );
    let line_chances: FxHashMap<(&str, u32), f32> = ranking
        .lines
        .iter()
        .map(|it| {
            ((ranking.evidence(it.chunk).path.as_str(), ranking.text(it.chunk).number(it.line)), it.chance)
        })
        .collect();

    let (mut lines, mut measured, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (rank, (function, text)) in texts.iter().enumerate() {
        let mut shared = of_function(graph, chances, *function, rank);
        let code_lines = text.lines.iter().filter(|line| line.is_code() && line.is_quotable()).count();
        let leads_on = graph.calls.iter().any(|call| call.from == *function);
        shared.count("function_code_lines", code_lines);
        shared.flag("function_only_returns", code_lines <= 2 && !leads_on);
        for place in (0..text.lines.len()).filter(|&at| text.lines[at].is_quotable()) {
            let line = text.number(place);
            let holds_more_closely = |other: &usize| {
                graph.functions[*other].holds(&text.evidence.path, line)
                    && graph.functions[*other].lines() < graph.functions[*function].lines()
            };
            if functions.iter().any(holds_more_closely) {
                continue;
            }
            let calls = graph
                .calls
                .iter()
                .filter(|call| call.from == *function && call.line == line && !call.is_override);
            let callee = calls.map(|call| call.to).max_by(|&a, &b| chances[a].total_cmp(&chances[b]));
            let mut features = of_line(search, text, place, shared.clone());
            features.add(
                "line_chance",
                line_chances
                    .get(&(text.evidence.path.as_str(), line))
                    .map_or(0.0, |chance| chance.sqrt().sqrt()),
            );
            if let Some(callee) = callee {
                features.flag("calls_own_function", true);
                features.add("callee_chance", chances[callee].sqrt().sqrt());
                features.count("callee_lines", graph.functions[callee].lines() as usize);
                features.count("callee_callers", graph.calls.iter().filter(|call| call.to == callee).count());
            }
            measured.push(features);
            places.push((text, place));
            lines.push(ScoredLine {
                function: *function,
                line,
                is_signature: place == 0,
                has_words: text.lines[place].is_code() && !text.lines[place].matched.is_empty(),
                callee,
                chance: 0.0,
            });
        }
    }
    let shown =
        |candidate: usize| vec![places[candidate].0.excerpt(&(places[candidate].1..places[candidate].1 + 1))];
    let scores = search.judge.score(Choice::StepLines, "", &measured, &shown);
    lines.iter_mut().zip(softmax(&scores)).for_each(|(line, chance)| line.chance = chance);
    Ok(lines)
}

fn of_function(graph: &Graph, chances: &[f32], function: usize, rank: usize) -> Features {
    let callers = || graph.calls.iter().filter(|call| call.to == function).map(|call| chances[call.from]);
    let callees = || graph.calls.iter().filter(|call| call.from == function).map(|call| chances[call.to]);
    let this = &graph.functions[function];
    let of_file = graph
        .functions
        .iter()
        .zip(chances)
        .filter(|(other, _)| other.definition.path == this.definition.path);
    let mut features = Features::default();
    features.add("step_chance", chances[function].max(1e-4).ln() / 4.0);
    features.add("step_place", 1.0 / (1.0 + rank as f32).sqrt());
    features.add("callers_chance", callers().sum::<f32>().sqrt());
    features.add("callees_chance", callees().sum::<f32>().sqrt());
    features.add("file_chance", of_file.map(|(_, chance)| chance).sum::<f32>().sqrt());
    features.add("lines_chance", this.chance.sqrt());
    features.count("function_lines", this.lines() as usize);
    features
}

fn of_line(search: &Search<impl Host>, text: &Text, place: usize, mut features: Features) -> Features {
    let (line, weights) = (&text.lines[place], search.topic.by_rarity());
    let code = if line.is_comment { "" } else { line.text.as_str() };
    let before = place.checked_sub(1).map(|before| &text.lines[before]);
    features.flag("signature", place == 0);
    features.flag("comment", line.is_comment);
    features.flag("after_comment", !line.is_comment && before.is_some_and(|before| before.is_comment));
    features.flag("starts_paragraph", before.is_some_and(|before| before.text.is_empty()));
    features.flag("condition", shape::is_condition(code));
    features.flag("loop", matches!(shape::first_word(code), "for" | "while" | "loop" | "foreach"));
    features.flag("return", shape::first_word(code) == "return");
    features.flag("failure", shape::is_failure(code));
    features.flag("waits", ["await", "yield", "go "].iter().any(|word| code.contains(word)));
    features.flag("call", code.contains('(') && place > 0);
    features.flag("assignment", shape::assignment(code).is_some());
    features.flag("logs", ["log", "debug", "trace"].iter().any(|word| code.contains(word)));
    features.flag("argument", code.ends_with(','));
    features.add("depth", text.ancestors(place).take(5).count() as f32 / 5.0);
    features.add("position", place as f32 / text.lines.len() as f32);
    features.count("length", line.text.len() / 8);
    features.add("line_words", weights.share(line.matched));
    features.add("near_words", weights.share(text.matched_in(place.saturating_sub(2)..place + 3)));
    features.add("line_asked_words", search.topic.as_asked(false).share(line.matched));
    features.add("function_words", weights.share(text.in_whole));
    features
}
