//! Scores the functions of a graph as steps of a flow.

use inquest_fitted::{Features, softmax};
use inquest_sdk::{Host, short_name};

use super::calls::{Function, Graph};
use crate::judge::{Choice, Excerpt};
use crate::search::Search;

/// How many calls away a seed's weight is spread.
const SPREAD: usize = 4;
const LONGEST_SHOWN: u32 = 300;

/// The chance of each function.
pub fn chances(search: &Search<impl Host>, graph: &Graph) -> Vec<f32> {
    let matches = Vec::from_iter(graph.functions.iter().map(|it| it.chance));
    let named = Vec::from_iter(graph.functions.iter().map(|it| f32::from(it.is_named)));
    let spread = [
        ("called_by_matches", reach(graph, &matches, true)),
        ("calls_matches", reach(graph, &matches, false)),
        ("called_by_named", reach(graph, &named, true)),
        ("calls_named", reach(graph, &named, false)),
    ];
    let measure = |place: usize| {
        let mut features = features(search, graph, place);
        for (name, values) in &spread {
            features.add(name, values[place].min(1.0).sqrt());
        }
        features.add("between_matches", (spread[0].1[place] * spread[1].1[place]).powf(0.25));
        features
    };
    let measured = Vec::from_iter((0..graph.functions.len()).map(measure));
    let shown = |place: usize| {
        let it = &graph.functions[place].definition;
        let end_line =
            if graph.functions[place].is_type() { it.line } else { it.end_line.min(it.line + LONGEST_SHOWN) };
        vec![Excerpt { path: it.path.clone(), start_line: it.line, end_line, text: it.symbol.clone() }]
    };
    softmax(&search.judge.score(Choice::Steps, "", &measured, &shown))
}

/// How much of the others' weight reaches each function along the calls, or against them.
fn reach(graph: &Graph, weights: &[f32], is_forwards: bool) -> Vec<f32> {
    let mut reached = vec![0.0; weights.len()];
    let mut moving = weights.to_vec();
    for _ in 0..SPREAD {
        let mut next = vec![0.0; weights.len()];
        for call in &graph.calls {
            let (from, to) = if is_forwards { (call.from, call.to) } else { (call.to, call.from) };
            let ways = graph
                .calls
                .iter()
                .filter(|other| from == if is_forwards { other.from } else { other.to })
                .count();
            next[to] += moving[from] * 0.8 / (ways as f32).sqrt();
        }
        reached.iter_mut().zip(&next).for_each(|(all, more)| *all += more);
        moving = next;
    }
    reached
}

fn features(search: &Search<impl Host>, graph: &Graph, place: usize) -> Features {
    let function = &graph.functions[place];
    let (definition, topic) = (&function.definition, &search.topic);
    let (name, weights) = (short_name(&definition.symbol), topic.by_rarity());
    let callers = Vec::from_iter(graph.calls.iter().filter(|call| call.to == place));
    let callees = Vec::from_iter(
        graph.calls.iter().filter(|call| call.from == place).map(|call| &graph.functions[call.to]),
    );
    let of_file = || graph.functions.iter().filter(|other| other.definition.path == definition.path);
    let starts_with_any = |verbs: &[&str]| {
        verbs.iter().any(|verb| name.trim_start_matches('_').to_lowercase().starts_with(verb))
    };
    let mut features = Features::default();
    features.add("line_chance", function.chance.sqrt());
    features.add("search_share", function.score);
    features.flag("named", function.is_named);
    features.flag("seed", function.distance == 0);
    features.add("distance", function.distance as f32 / 4.0);
    features.add("name_words", weights.share(topic.matched(name)));
    features.add("name_asked_words", topic.as_asked(false).share(topic.matched(name)));
    features.add("name_is_topic", topic.share_of_name(name));
    features.add("owner_words", weights.share(topic.matched(&definition.symbol)));
    features.add("path_words", weights.share(topic.matched(&definition.path)));
    features.count("lines", function.lines() as usize);
    features.flag("tiny", function.lines() <= 3);
    features.flag("type", function.is_type());
    features.flag("value", matches!(definition.kind.as_str(), "variable" | "field" | "constant"));
    features.flag("constructor", definition.kind == "constructor" || starts_with_any(&["new", "init"]));
    features.flag("accessor", starts_with_any(&["get", "set", "is", "has", "as", "to", "with"]));
    features.flag(
        "driver",
        starts_with_any(&[
            "run", "handle", "process", "exec", "dispatch", "serve", "call", "start", "send", "parse",
            "main", "do", "on",
        ]),
    );
    features.count("callers", callers.len());
    features.count("callees", callees.len());
    features.count(
        "large_callees",
        callees.iter().filter(|callee| callee.lines() > 15 && !callee.is_type()).count(),
    );
    features
        .flag("only_possibly_called", !callers.is_empty() && callers.iter().all(|call| !call.is_resolved));
    features.flag("overrides", callers.iter().any(|call| call.is_override));
    let caller_functions = || callers.iter().map(|call| &graph.functions[call.from]);
    features.flag(
        "called_in_its_file",
        caller_functions().any(|caller| caller.definition.path == definition.path),
    );
    features.add("best_caller", caller_functions().map(|caller| caller.chance.sqrt()).fold(0.0, f32::max));
    features.add("best_callee", callees.iter().map(|callee| callee.chance.sqrt()).fold(0.0, f32::max));
    features.add("file_chance", of_file().map(|other: &Function| other.chance).sum::<f32>().sqrt());
    features.count("file_functions", of_file().count());
    features
}
