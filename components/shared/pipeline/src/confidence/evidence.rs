//! The evidence term: the chance that a file which answers the question is among the first three cited.

use inquest_question::Reading;

use super::fitted::FITTED;
use super::model::Inputs;
use super::terms::Term;
use crate::Survey;
use crate::lists::append_new;
use crate::types::{Evidence, Keyword};

const FILES_MEASURED: usize = 3;

/// How well the evidence fits the question.
pub(crate) struct Strength {
    inputs: Inputs,
    has_evidence: bool,
}

impl Strength {
    /// Measures the first three files of `cited`.
    pub fn measure(question: &Reading, survey: &Survey, cited: &[&Evidence]) -> Self {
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
        let names_something_absent =
            keywords.iter().any(|keyword| keyword.files == 0 && question.is_name(&keyword.text));
        let inputs = Inputs {
            score,
            margin: if score > 0.0 { (1.0 - best_other_score / score).max(-1.0) } else { -1.0 },
            coverage: best_share(keywords, chunks().map(|chunk| whole_text(chunk))),
            named: best_share(keywords, chunks().map(|chunk| format!("{} {}", chunk.path, chunk.name))),
            in_paths: mean(keywords, |keyword| f64::from(path_terms.contains(&keyword.term))),
            familiar: mean(keywords, |keyword| f64::from(keyword.files).ln_1p() / all_files),
            absent_name: f64::from(names_something_absent) * (1.0 - score),
            length: (keywords.len().max(1) as f64).ln(),
        };
        Self {
            inputs: Inputs::from_array(inputs.to_array().map(as_recorded)),
            has_evidence: !files.is_empty(),
        }
    }

    pub fn is_enough(&self) -> bool {
        self.has_evidence && FITTED.finds(&self.inputs)
    }

    pub fn term(&self) -> Term {
        let Inputs { score, coverage, .. } = self.inputs;
        let term = if self.has_evidence {
            let detail = format!(
                "the best match scores {score:.2} and covers {:.0}% of the question",
                coverage * 100.0
            );
            Term::new("evidence", FITTED.chance(&self.inputs), detail)
        } else {
            Term::new("evidence", 0.0, "nothing matched")
        };
        let inputs = Inputs::NAMES.map(String::from).into_iter().zip(self.inputs.to_array()).collect();
        Term { inputs, ..term }
    }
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
