//! A review at the terminal, and as a pull request's comment.

use inquest_engine::Permalinks;
use inquest_operations::review::{Entry, Place, Review, headline, sections};

use super::markdown::{link, literal};
use super::prose::{as_markdown as prose, code};
use super::rows::Rows;
use crate::terminal::{self, FAINT, PLACE, PLAIN, WARNING, clean, paint};

pub fn plain(review: &Review) -> String {
    let mut rows = Rows::default();
    rows.prose("Review", PLAIN, &headline(review));
    if let Some(summary) = &review.summary {
        rows.prose("Summary", PLAIN, &summary.answer);
        for claim in &summary.claims {
            rows.line("Summary", &paint(FAINT, &format!("[{}] {}", claim.number, cited(claim))));
        }
    }
    for section in sections(review) {
        let style = if section.is_warning { WARNING } else { PLAIN };
        rows.blank();
        for Entry { place, text } in &section.entries {
            let place = place.name();
            let line = format!("{place}  {}", text.replace('`', ""));
            for (number, part) in terminal::wrap(line.trim_start(), Rows::room() - 2).iter().enumerate() {
                let painted = match part.strip_prefix(&place).filter(|_| number == 0) {
                    Some(rest) => paint(PLACE, &place) + &paint(style, rest),
                    None => format!("  {}", paint(style, part)),
                };
                rows.line(section.label, &painted);
            }
        }
        if section.left_out > 0 {
            rows.line(
                section.label,
                &paint(FAINT, &format!("and {} more, which --json lists", section.left_out)),
            );
        }
    }
    rows.finish()
}

/// Where a claim of the summary points.
fn cited(claim: &inquest_pipeline::reply::Claim) -> String {
    let source = claim.source.as_ref().map(|source| format!("{}:{}", source.file_path, source.start_line));
    let place = source.or(claim.commit.as_ref().map(|hash| format!("{hash:.7}"))).unwrap_or_default();
    if claim.problem.is_some() { format!("{place} (not verified)") } else { place }
}

pub fn markdown(review: &Review, links: Option<&Permalinks>) -> String {
    let mut parts = vec![format!("**Inquest:** {}", headline(review))];
    if let Some(summary) = &review.summary {
        let sources =
            summary.claims.iter().map(|claim| format!("\\[{}\\] {}", claim.number, code(&cited(claim))));
        parts.extend([without_mentions(&prose(&summary.answer)), sources.collect::<Vec<_>>().join(" ")]);
    }
    for section in sections(review) {
        let mut lines: Vec<String> = section.entries.iter().map(|entry| item(entry, links)).collect();
        lines.extend((section.left_out > 0).then(|| format!("- and {} more", section.left_out)));
        parts.push(format!("**{}**\n\n{}", section.label, lines.join("\n")));
    }
    clean(&parts.join("\n\n"))
}

fn item(Entry { place, text }: &Entry, links: Option<&Permalinks>) -> String {
    let url = links.and_then(|links| match place {
        Place::File(path, line) => links.file(path, *line.max(&1), *line),
        Place::Commit(hash) => Some(links.commit(hash)),
        Place::Nowhere => None,
    });
    let spaced = |part: &str| {
        let space = |has_one: bool| if has_one { " " } else { "" };
        format!(
            "{}{}{}",
            space(part.starts_with(' ')),
            without_mentions(&literal(part)),
            space(part.ends_with(' '))
        )
    };
    let parts = text.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    let text: String = parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { spaced(part) }).collect();
    match place {
        Place::Nowhere => format!("- {text}"),
        _ => format!("- {} {text}", link(&code(&place.name()), url)),
    }
}

/// A comment that is posted for every push must not notify whoever an old message or `CODEOWNERS` names.
fn without_mentions(text: &str) -> String {
    text.replace('@', "@\u{2060}")
}
