//! An evaluation report at the terminal.

use inquest_eval::calibration::Bin;
use inquest_eval::{Metrics, Report};

use crate::terminal::{BAD, FAINT, GOOD, PLACE, PLAIN, STRONG, clip, paint, table};

/// The figures that are also given for each repository and each kind.
const BY_GROUP: [&str; 10] = [
    "questions",
    "answered",
    "high",
    "answered_when_high",
    "recall",
    "ndcg",
    "mrr",
    "cited_recall",
    "hit_rate",
    "mean_confidence",
];
const PLOT_WIDTH: usize = 40;
const MOST_CHANGES: usize = 8;

fn figure(name: &str, value: f64) -> String {
    match name {
        "questions" | "errors" | "degraded" => format!("{value:.0}"),
        _ if name.ends_with("_ms") => format!("{value:.1}"),
        _ => format!("{value:.3}"),
    }
}

fn cell(metrics: &Metrics, name: &str) -> String {
    metrics.get(name).map_or("-".to_owned(), |value| figure(name, *value))
}

pub fn report(report: &Report) -> String {
    let mut rows = vec![vec![clip(&report.question_set, 60), clip(&report.mode, 40)]];
    let measured = Report::METRICS.into_iter().filter(|(name, _)| report.metrics.contains_key(*name));
    rows.extend(
        measured.map(|(name, title)| vec![title.to_owned(), paint(STRONG, &cell(&report.metrics, name))]),
    );
    let mut parts = vec![table(&rows)];
    let groupings = [("repository", &report.by_repository), ("kind", &report.by_kind)];
    for (title, groups) in groupings.into_iter().filter(|(_, groups)| groups.len() > 1) {
        let names = || BY_GROUP.into_iter().filter(|name| report.metrics.contains_key(*name));
        let mut rows = vec![[title].into_iter().chain(names()).map(String::from).collect()];
        for (group, metrics) in groups {
            rows.push(
                [paint(PLAIN, group)].into_iter().chain(names().map(|name| cell(metrics, name))).collect(),
            );
        }
        parts.push(table(&rows));
    }
    if !report.reliability.is_empty() {
        parts.push(reliability(&report.reliability));
    }
    let failed = report
        .outcomes
        .iter()
        .filter_map(|outcome| Some(format!("{}: {}", outcome.question.id, outcome.error.as_ref()?)));
    parts.extend(failed.take(MOST_CHANGES).map(|line| paint(BAD, &line)));
    parts.join("\n")
}

/// Confidence is calibrated where each bar ends at its mark.
fn reliability(bins: &[Bin]) -> String {
    let mut rows = vec![
        ["confidence", "questions", "mean ◆", "hit rate █", "0                  0.5                 1"]
            .map(String::from)
            .to_vec(),
    ];
    for bin in bins {
        let column = |share: f64| (share * PLOT_WIDTH as f64).round() as usize;
        let mark = column(bin.mean_confidence).clamp(1, PLOT_WIDTH);
        let plot = (1..=PLOT_WIDTH).map(|at| match at {
            _ if at == mark => paint(STRONG, "◆"),
            _ if at <= column(bin.hit_rate) => paint(PLACE, "█"),
            _ => paint(FAINT, "·"),
        });
        let (mean, hits) = (format!("{:.2}", bin.mean_confidence), format!("{:.2}", bin.hit_rate));
        rows.push(vec![
            format!("{:.1}-{:.1}", bin.from, bin.to),
            bin.count.to_string(),
            mean,
            hits,
            plot.collect(),
        ]);
    }
    table(&rows)
}

pub fn comparison(before: &Report, after: &Report) -> String {
    let title = |report: &Report| clip(&format!("{} {:.16}", report.mode, report.timestamp), 40);
    let mut rows = vec![vec![String::new(), title(before), title(after), "change".to_owned()]];
    for (name, title) in Report::METRICS {
        let change = match (before.metrics.get(name), after.metrics.get(name)) {
            (None, None) => continue,
            (Some(old), Some(new)) if old != new => {
                format!("{}{}", if new > old { "+" } else { "" }, figure(name, new - old))
            }
            _ => String::new(),
        };
        rows.push(vec![
            title.to_owned(),
            cell(&before.metrics, name),
            cell(&after.metrics, name),
            paint(STRONG, &change),
        ]);
    }
    let changes = after.changes_since(before);
    let (worse, better) = changes.split_at(changes.partition_point(|change| change.after < change.before));
    let mut moved = vec![vec![format!("NDCG@10 fell on {} and rose on {}", worse.len(), better.len())]];
    for (style, change) in worse
        .iter()
        .take(MOST_CHANGES)
        .map(|c| (BAD, c))
        .chain(better.iter().rev().take(MOST_CHANGES).map(|c| (GOOD, c)))
    {
        let scores = paint(style, &format!("{:.2} → {:.2}", change.before, change.after));
        moved.push(vec![format!("{scores}  {}  {}", clip(change.id, 24), clip(change.question, 60))]);
    }
    format!("{}\n{}", table(&rows), table(&moved))
}
