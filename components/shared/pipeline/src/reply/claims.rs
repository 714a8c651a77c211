//! Checks an analyst's claims against the ledger.

use super::{CitedFile, Claim, Source};
use crate::citation::locate;
use crate::types;
use crate::{DIFF, Ledger};

impl Claim {
    pub(crate) fn check(number: usize, claim: &types::Claim, ledger: &Ledger) -> Self {
        let evidence = ledger.evidence(&claim.evidence);
        let commit = ledger.commit(&claim.evidence);
        let text = evidence.and_then(|e| e.content.as_deref()).or(commit.map(|c| c.message.as_str()));
        let located = text.and_then(|text| locate(text, &claim.quote));
        let problem = match (text, &located) {
            (_, Some(_)) => None,
            (None, None) => Some(format!("it cites `{}`, which is not in the evidence", claim.evidence)),
            (Some(_), None) if claim.quote.trim().is_empty() => Some("it gives no quote".to_owned()),
            (Some(_), None) => Some("the quote is not there".to_owned()),
        };
        let (diff, evidence) = (evidence.filter(|it| it.kind == DIFF), evidence.filter(|it| it.kind != DIFF));
        let source = evidence.map(|evidence| {
            let (start_line, end_line) =
                located.as_ref().map_or((evidence.start_line, evidence.end_line), |found| {
                    let start = evidence.start_line + found.lines_before;
                    (start, start + found.lines.matches('\n').count() as u32)
                });
            Source {
                repo_name: evidence.repository.clone(),
                file_path: evidence.path.clone(),
                language: evidence.language.clone(),
                chunk_name: evidence.name.clone(),
                chunk_start_line: evidence.start_line,
                chunk_end_line: evidence.end_line,
                start_line,
                end_line,
                text: located.as_ref().map_or("", |found| found.lines).to_owned(),
            }
        });
        Self {
            number,
            text: claim.text.clone(),
            heading: claim.heading.clone(),
            evidence_id: claim.evidence.clone(),
            quote: located.as_ref().map_or(claim.quote.as_str(), |found| found.quote).to_owned(),
            verified: located.is_some(),
            problem,
            source,
            certainty: None,
            commit: commit.map(|commit| commit.hash.clone()).or(diff.map(|diff| diff.name.clone())),
        }
    }

    /// `None` if it points at a commit or at nothing.
    pub(crate) fn cited_file(&self) -> Option<CitedFile> {
        self.source.as_ref().map(|source| CitedFile {
            file_path: source.file_path.clone(),
            chunk_name: source.chunk_name.clone(),
            lines: format!("{}-{}", source.start_line, source.end_line),
            contribution: self.text.clone(),
            quote: self.quote.clone(),
            verified: self.verified,
            repo_name: source.repo_name.clone(),
        })
    }
}
