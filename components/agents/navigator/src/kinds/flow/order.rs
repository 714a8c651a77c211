//! Picks the steps of a flow, and cites them in the order that they run.

use inquest_sdk::Host;

use super::calls::{Call, Graph};
use super::{lines, steps};
use crate::passages::Ranking;
use crate::search::{Citation, Search};

const PASSAGES: usize = 5;
const LINES: usize = 46;
/// What the docs say is added if it has this chance.
const LEAST_CHANCE_OF_DOCS: f32 = 0.08;
const LINES_OF_DOCS: usize = 10;

pub fn gather(search: &mut Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
    let graph = Graph::grow(search, ranking)?;
    let chances = steps::chances(search, &graph);
    let mut described = ranking.passages(1, LINES_OF_DOCS, |text| text.is_prose);
    described.retain(|passage| passage.chance >= LEAST_CHANCE_OF_DOCS);
    let room = LINES - described.iter().map(|passage| passage.lines.len()).sum::<usize>();
    let chosen = lines::choose(search, ranking, &graph, &chances, room)?;
    if chosen.is_empty() {
        search.note_gap("No function matches, so these are not in running order.".to_owned());
        search.achieved("chain_connected", false);
        return ranking.answer(search, PASSAGES, LINES).map(drop);
    }

    let (order, calls) = in_running_order(&graph, &Vec::from_iter(chosen.iter().map(|step| step.function)));
    let mut citations = Vec::new();
    for step in order.iter().filter_map(|function| chosen.iter().find(|step| step.function == *function)) {
        let definition = &graph.functions[step.function].definition;
        let cite = |line, reason, subject: &str| {
            Citation::line(&graph.repository, &definition.path, line, reason, subject)
        };
        let mut inside = Vec::new();
        for call in calls.iter().filter(|call| call.from == step.function) {
            let callee = &graph.functions[call.to].definition.symbol;
            inside.push(match () {
                () if call.is_override => cite(definition.line, "overridden-by", callee),
                () if call.is_resolved => cite(call.line, "leads-to", callee),
                () => cite(call.line, "may-lead-to", callee),
            });
        }
        let others = Vec::from_iter(
            step.lines.iter().filter(|line| inside.iter().all(|call| call.span.start_line != **line)),
        );
        inside.extend(others.into_iter().map(|line| cite(*line, "within", "")));
        inside.sort_by_key(|citation| citation.span.start_line);
        citations.push(Citation::of(&graph.repository, definition, "step"));
        citations.extend(inside);
    }
    let chains = order.len() - calls.len();
    if chains > 1 {
        search.note_gap(format!(
            "These are {chains} chains. The map has no call from one to the next, so their order is a guess."
        ));
    }
    search.achieved("chain_connected", chains == 1);
    search.achieved("steps_chance", chosen.iter().map(|step| chances[step.function]).sum::<f32>());
    search.achieved("step_lines_chance", chosen.iter().map(|step| step.chance).sum::<f32>());
    search.achieved("steps_linked", calls.len() as f32 / order.len() as f32);
    citations.extend(ranking.citations(search, &described, "described")?);
    search.cite(citations)
}

/// Each function comes before those that it calls, and they come in the order of their calls. Also returns the call
/// by which each was reached.
fn in_running_order<'a>(graph: &'a Graph, chosen: &[usize]) -> (Vec<usize>, Vec<&'a Call>) {
    let mut between = Vec::from_iter(
        graph.calls.iter().filter(|call| chosen.contains(&call.from) && chosen.contains(&call.to)),
    );
    between.sort_by_key(|call| call.line);
    let mut roots = chosen.to_vec();
    // Those that nothing calls come first, and of those the one that leads to the likeliest step.
    roots.sort_by_cached_key(|&root| {
        let mut reached = Vec::new();
        visit(root, &between, &mut reached, &mut Vec::new());
        (between.iter().any(|call| call.to == root), chosen.iter().position(|step| reached.contains(step)))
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
