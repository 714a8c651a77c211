//! Picks the steps of a flow, and cites them in the order that they run.

use inquest_sdk::Host;

use super::calls::{Call, Graph};
use super::steps;
use crate::passages::Ranking;
use crate::search::{Citation, Search};

const MOST_STEPS: usize = 12;
/// A step is shown if it has this share of the best one's chance.
const LEAST_SHARE: f32 = 0.04;
/// How many functions may be added because they join two steps.
const MOST_BRIDGES: usize = 3;
const PASSAGES: usize = 3;
const LINES: usize = 48;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let graph = Graph::grow(search, ranking)?;
    let chances = steps::chances(search, &graph);
    let chosen = choose(&graph, &chances);
    let (steps, calls) = in_running_order(&graph, &chosen);
    if calls.is_empty() {
        search.note_gap(
            "The map has no calls between the functions that match, so these are not in running order."
                .to_owned(),
        );
        search.achieved("chain_connected", false);
        return ranking.answer(search, PASSAGES + 2, LINES).map(drop);
    }
    let mut citations = Vec::new();
    for &step in &steps {
        let definition = &graph.functions[step].definition;
        citations.push(Citation::of(&graph.repository, definition, "step"));
        for call in calls.iter().filter(|call| call.from == step) {
            let (line, reason) = match () {
                () if call.is_override => (definition.line, "overridden-by"),
                () if call.is_resolved => (call.line, "leads-to"),
                () => (call.line, "may-lead-to"),
            };
            citations.push(Citation::line(
                &graph.repository,
                &definition.path,
                line,
                reason,
                &graph.functions[call.to].definition.symbol,
            ));
        }
    }
    let chains = steps.len() - calls.len();
    if chains > 1 {
        search.note_gap(format!(
            "These are {chains} chains. The map has no call from one to the next, so their order is a guess."
        ));
    }
    search.achieved("chain_connected", chains == 1);
    search.achieved("steps_chance", steps.iter().map(|&step| chances[step]).sum::<f32>());
    search.achieved("steps_linked", calls.len() as f32 / steps.len() as f32);
    let passages = ranking.passages(PASSAGES, LINES.saturating_sub(citations.len()), |_| true);
    search.achieved("shown_chance", passages.iter().map(|passage| passage.chance).sum::<f32>());
    citations.extend(ranking.citations(search, &passages, "also")?);
    search.cite(citations)
}

/// The likeliest first.
fn choose(graph: &Graph, chances: &[f32]) -> Vec<usize> {
    let mut ranked = Vec::from_iter(0..chances.len());
    ranked.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
    let least = ranked.first().map_or(0.0, |&best| chances[best] * LEAST_SHARE);
    let mut chosen =
        Vec::from_iter(ranked.iter().copied().take(MOST_STEPS).take_while(|&it| chances[it] >= least));
    let likely = chosen.len();
    for bridge in ranked.into_iter().skip(likely) {
        let is_called =
            |to: usize| graph.calls.iter().any(|call| call.to == to && chosen.contains(&call.from));
        let leads_to_orphan = graph
            .calls
            .iter()
            .any(|call| call.from == bridge && chosen[1..].contains(&call.to) && !is_called(call.to));
        if chosen.len() < likely + MOST_BRIDGES && is_called(bridge) && leads_to_orphan {
            chosen.push(bridge);
        }
    }
    chosen
}

/// Each function comes before those that it calls, and they come in the order of their calls. Also returns the call
/// by which each was reached.
fn in_running_order<'a>(graph: &'a Graph, chosen: &[usize]) -> (Vec<usize>, Vec<&'a Call>) {
    let mut between = Vec::from_iter(
        graph.calls.iter().filter(|call| chosen.contains(&call.from) && chosen.contains(&call.to)),
    );
    between.sort_by_key(|call| call.line);
    let mut roots = chosen.to_vec();
    // Those that nothing calls come first, and of those the one that leads to the most.
    roots.sort_by_cached_key(|&root| {
        let mut reached = Vec::new();
        visit(root, &between, &mut reached, &mut Vec::new());
        (between.iter().any(|call| call.to == root), std::cmp::Reverse(reached.len()))
    });
    let (mut steps, mut calls) = (Vec::new(), Vec::new());
    for root in roots {
        if !steps.contains(&root) {
            visit(root, &between, &mut steps, &mut calls);
        }
    }
    (steps, calls)
}

fn visit<'a>(function: usize, between: &[&'a Call], steps: &mut Vec<usize>, calls: &mut Vec<&'a Call>) {
    steps.push(function);
    for &call in between.iter().filter(|call| call.from == function) {
        if !steps.contains(&call.to) {
            calls.push(call);
            visit(call.to, between, steps, calls);
        }
    }
}
