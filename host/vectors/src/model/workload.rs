//! What every source of embeddings is told about its work, and what it gives back.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Workload {
    /// Someone is waiting for one text.
    Question,
    /// Throughput counts, and a transient failure is worth waiting out.
    Bulk,
}

/// One for each text. `None` for a text that was not done when the work was stopped.
pub(crate) type Embeddings = Vec<Option<Vec<f32>>>;
