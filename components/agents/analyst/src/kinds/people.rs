//! People: who made something, who knows it now, and who owns it, with counts and dates.

use inquest_sdk::CaseFile;

use super::change;
use crate::commits::{self, chosen, notes, subject};
use crate::lines::is_quotable;
use crate::quotes::claim;
use crate::verbatim::Shape;

pub fn shape(case: &CaseFile) -> Option<Shape> {
    let people = chosen(case, "person");
    let (best, first) = *people.first()?;
    let noted = |name: &str| notes(case, first, name).first().copied().unwrap_or_default();
    let Shape { lead, mut claims } =
        change::event(case).unwrap_or(Shape { lead: String::new(), claims: Vec::new() });

    let mut lines = Vec::from_iter(Some(lead).filter(|lead| !lead.is_empty()));
    lines.push(match noted("head-count") {
        "1" => format!("Only {} has worked on {}.", best.subject, noted("known")),
        count => format!(
            "Of the {count} people who have worked on {}, {} knows it best now.",
            noted("known"),
            best.subject
        ),
    });
    for (person, latest) in people {
        lines.push(format!("- {}: {}", person.subject, notes(case, latest, "record").concat()));
        let is_cited = claims.iter().any(|claim| claim.evidence == latest.id);
        if !is_cited && is_quotable(subject(latest)) {
            claims.push(claim(
                "Latest",
                &latest.id,
                format!("By {}", person.subject),
                commits::subject(latest),
            ));
        }
    }
    let owners = notes(case, first, "owner");
    lines.extend((!owners.is_empty()).then(|| format!("CODEOWNERS names {}.", owners.join(", "))));
    Some(Shape { lead: lines.join("\n"), claims })
}
