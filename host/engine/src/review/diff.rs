//! Shows the lines of a change, whether or not it is committed.

use anyhow::Result;
use inquest_corpus::explore::{self, Diff};
use inquest_corpus::{Fault, history_fault};
use inquest_history::{Reviewed, clock};

use crate::past::BUDGET;
use crate::repositories::OpenRepository;
use crate::threads::cancellable;

/// With `paths`, only those files are listed.
pub async fn diff(opened: OpenRepository, reviewed: Reviewed, paths: Vec<String>) -> Result<Diff> {
    cancellable(move |cancellation| {
        let reader = opened.history.reader(BUDGET, cancellation).map_err(Fault::invalid)?;
        let present = Vec::from_iter(opened.snapshot.paths());
        let difference = reader.difference(&reviewed, &present).map_err(history_fault)?;
        let range = if let Reviewed::Revisions(range) = &reviewed { Some(range.as_str()) } else { None };
        explore::diff(&opened, &reader, &difference, range, &paths, &*clock(cancellation))
    })
    .await
}
