//! The replies that only a host gives, as short plain text.

use inquest_corpus::tools::text::{LONGEST_MESSAGE, answer, contents, one_line};
use inquest_operations::repositories::Status;
use inquest_operations::review::{Review, headline, sections};

pub(crate) fn review(review: &Review) -> String {
    let mut lines = vec![headline(review)];
    lines.extend(review.summary.as_ref().map(answer));
    for section in sections(review) {
        lines.push(format!("{}:", section.label));
        let entries = section.entries.iter().map(|entry| format!("{} {}", entry.place.name(), entry.text));
        lines.extend(entries.map(|entry| format!(" {}", one_line(&entry, LONGEST_MESSAGE))));
        lines.extend((section.left_out > 0).then(|| format!(" and {} more", section.left_out)));
    }
    lines.join("\n")
}

/// A remote caller is not told where things are on this machine.
pub(crate) fn repositories(all: &[Status], is_local: bool) -> String {
    let line = |status: &Status| {
        let state = match &status.problem {
            Some(problem) if is_local => problem.clone(),
            Some(_) => "its index cannot be read".to_owned(),
            None => contents(&status.summary),
        };
        let location = if is_local { format!(" at {}", status.location) } else { String::new() };
        format!("{}: {state}{location}", status.name)
    };
    match all {
        [] if is_local => {
            "None yet. The other tools index the current folder, or a path or URL in `repo`.".to_owned()
        }
        [] => "None yet.".to_owned(),
        _ => all.iter().map(line).collect::<Vec<_>>().join("\n"),
    }
}
