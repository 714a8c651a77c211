//! A flow: the steps in the order that they run, each with the lines that lead on.

use inquest_sdk::{Case, CaseFile};

use crate::verbatim::{self, Shape, code, whole};

pub fn shape(case: &CaseFile) -> Option<Shape> {
    case.chosen_as("step").first()?;
    let mut claims = Vec::new();
    let (mut lead, mut number, mut step) = ("In running order: ".to_owned(), 0, "");
    let mut reached: Vec<&str> = Vec::new();
    for (selection, evidence) in verbatim::selections(case) {
        let next = &selection.subject;
        let text = match selection.reason.as_str() {
            "step" => {
                let joint = if number == 0 {
                    ""
                } else if reached.contains(&next.as_str()) {
                    " → "
                } else {
                    ". Also: "
                };
                lead += &format!("{joint}{}", code(next, 80));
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
        reached.push(next);
        if claims.last().is_none_or(|last: &inquest_sdk::Claim| last.evidence != evidence.id) {
            claims.extend(whole(&format!("Step {number}"), evidence, text));
        }
    }
    claims.extend(verbatim::claims(case, ""));
    Some(Shape { lead: lead + ".", claims })
}
