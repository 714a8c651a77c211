//! A flow: the steps in the order that they run, each with the lines that lead on.

use inquest_sdk::{Case, CaseFile};

use crate::verbatim::{self, Shape, code, listed, whole};

const MOST_NAMED: usize = 6;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    case.chosen_as("step").first()?;
    let mut claims = Vec::new();
    let (mut number, mut step) = (0, "");
    let mut chains: Vec<Vec<&str>> = Vec::new();
    let mut reached: Vec<&str> = Vec::new();
    for (selection, evidence) in verbatim::selections(case) {
        let next = &selection.subject;
        let text = match selection.reason.as_str() {
            "step" => {
                match chains.last_mut() {
                    // An overload that another one calls is named once.
                    Some(chain) if chain.last() == Some(&next.as_str()) => {}
                    Some(chain) if reached.contains(&next.as_str()) => chain.push(next),
                    _ => chains.push(vec![next]),
                }
                number += 1;
                step = next;
                format!("`{step}` runs")
            }
            "within" => format!("`{step}` goes on"),
            "leads-to" => format!("`{step}` calls `{next}`"),
            "may-lead-to" => format!("`{step}` may call `{next}`"),
            "overridden-by" => {
                reached.push(next);
                continue;
            }
            _ => continue,
        };
        if selection.reason.ends_with("-to") {
            reached.push(next);
        }
        if claims.last().is_none_or(|last: &inquest_sdk::Claim| last.evidence != evidence.id) {
            claims.extend(whole(&format!("Step {number}"), evidence, text));
        }
    }
    claims.extend(verbatim::claims(case, ""));
    Some(Shape { lead: lead(&chains), claims })
}

/// A line for each chain of calls. The steps that are in none come last, in no order.
fn lead(chains: &[Vec<&str>]) -> String {
    let (linked, lone): (Vec<_>, Vec<_>) = chains.iter().partition(|chain| chain.len() > 1);
    let mut lines = Vec::new();
    for chain in linked {
        let start = if lines.is_empty() { "In running order" } else { "Apart from that" };
        lines.push(format!(
            "{start}: {}.",
            Vec::from_iter(chain.iter().map(|name| code(name, 80))).join(" → ")
        ));
    }
    let lone = Vec::from_iter(lone.into_iter().flatten().copied());
    if !lone.is_empty() {
        let start = if lines.is_empty() { "It is done in" } else { "Also involved:" };
        lines.push(format!("{start} {}.", listed(&lone, MOST_NAMED)));
    }
    lines.join("\n")
}
