//! What the host itself measures of an answer, whichever agents made it.

use std::collections::BTreeMap;

use inquest_question::Reading;

use crate::Survey;
use crate::lists::append_new;
use crate::types::{Evidence, Keyword};

/// By name.
pub type Inputs = BTreeMap<String, f64>;

pub const MEASURED_BY_HOST: [&str; 12] = [
    "score",
    "margin",
    "coverage",
    "named",
    "in_paths",
    "familiar",
    "absent_name",
    "length",
    "absent_share",
    "any_absent",
    "rarest_is_rare",
    "kind_chance",
];
const FILES_MEASURED: usize = 3;

/// Measures the first three files of `cited`, and adds what the navigator achieved.
pub(crate) fn measure(question: &Reading, survey: &Survey, cited: &[&Evidence], achieved: Inputs) -> Inputs {
    let mut files = Vec::new();
    append_new(&mut files, cited.iter().map(|evidence| (&evidence.repository, &evidence.path)));
    files.truncate(FILES_MEASURED);
    let chunks = || cited.iter().filter(|chunk| files.contains(&(&chunk.repository, &chunk.path)));

    let mut score = 0.0_f64;
    let mut best_other_score = 0.0_f64;
    for file in &survey.ranking {
        if files.contains(&(&file.repository, &file.path)) {
            score = score.max(file.score);
        } else {
            best_other_score = best_other_score.max(file.score);
        }
    }

    let keywords = &survey.keywords;
    let best_paths: Vec<&str> = survey.ranking.iter().map(|file| file.path.as_str()).collect();
    let path_terms = inquest_words::terms(&best_paths.join(" "));
    let all_files = (survey.files.max(1) as f64).ln_1p();
    let absent = || keywords.iter().filter(|keyword| keyword.files == 0);
    let whole_weight = keywords.iter().map(|keyword| keyword.weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let values = [
        score,
        if score > 0.0 { (1.0 - best_other_score / score).max(-1.0) } else { -1.0 },
        best_share(keywords, chunks().map(|chunk| whole_text(chunk))),
        best_share(keywords, chunks().map(|chunk| format!("{} {}", chunk.path, chunk.name))),
        mean(keywords, |keyword| f64::from(path_terms.contains(&keyword.term))),
        mean(keywords, |keyword| f64::from(keyword.files).ln_1p() / all_files),
        f64::from(absent().any(|keyword| question.is_name(&keyword.text))),
        (keywords.len().clamp(1, 12) as f64).ln() / 2.0,
        absent().map(|keyword| keyword.weight).sum::<f64>() / whole_weight,
        f64::from(absent().next().is_some()),
        keywords.iter().map(|keyword| 1.0 / f64::from(keyword.files + 1).sqrt()).fold(0.0, f64::max),
        f64::from(question.chance_of(question.kind())),
    ];
    let measured = MEASURED_BY_HOST.map(str::to_owned).into_iter().zip(values);
    achieved.into_iter().chain(measured).map(|(name, value)| (name, as_recorded(value))).collect()
}

fn whole_text(chunk: &Evidence) -> String {
    format!("{} {} {}", chunk.path, chunk.name, chunk.content.as_deref().unwrap_or_default())
}

/// The largest share of the keywords, by weight, that one of the texts has.
fn best_share(keywords: &[Keyword], texts: impl Iterator<Item = String>) -> f64 {
    let whole: f64 = keywords.iter().map(|keyword| keyword.weight).sum();
    let share = |text: String| {
        let terms = inquest_words::terms(&text);
        let present = keywords.iter().filter(|keyword| terms.contains(&keyword.term));
        present.map(|keyword| keyword.weight).sum::<f64>() / whole
    };
    if whole > 0.0 { texts.map(share).fold(0.0, f64::max) } else { 0.0 }
}

fn mean(keywords: &[Keyword], measure: impl Fn(&Keyword) -> f64) -> f64 {
    keywords.iter().map(measure).sum::<f64>() / keywords.len().max(1) as f64
}

/// To four places, so that the term can be computed again from a trace. Adding 0 turns -0 into 0.
fn as_recorded(input: f64) -> f64 {
    (input * 1e4).round() / 1e4 + 0.0
}
