//! What the page needs in order to draw: Markdown as a tree, the colours of source text, and a diagram's layout.

use std::time::{Duration, Instant};

use anyhow::Result;
pub use inquest_diagram::{Diagram, Layout};
pub use inquest_drawing::grammar_licences;
use inquest_drawing::{Coloured, Snippet, colour};
use inquest_engine::{Fault, blocking};
pub use inquest_pipeline::markdown::{Documents, Texts};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::context::{Context, Operation, Permission};

/// For all the snippets of a request. What is left then stays plain.
const COLOURING_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize, ToSchema)]
pub struct Highlight {
    pub snippets: Vec<Snippet>,
}

#[derive(Serialize, ToSchema)]
pub struct Highlighted {
    /// For each snippet and each of its lines, pairs of a class and a length in UTF-16 units.
    #[schema(value_type = Vec<Vec<Vec<Object>>>)]
    pub snippets: Vec<Coloured>,
}

impl Operation for Highlight {
    type Output = Highlighted;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Highlighted> {
        compute(context, move || {
            let deadline = Instant::now() + COLOURING_TIME;
            Ok(Highlighted { snippets: self.snippets.iter().map(|it| colour(it, deadline)).collect() })
        })
        .await
    }
}

impl Operation for Texts {
    type Output = Documents;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Documents> {
        compute(context, move || Ok(self.parse())).await
    }
}

impl Operation for Diagram {
    type Output = Layout;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Layout> {
        compute(context, move || Ok(self.lay_out().map_err(Fault::invalid)?)).await
    }
}

/// The slot stays taken until the work ends, even if the caller has left.
async fn compute<T: Send + 'static>(
    context: &Context,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let slot = context.lookup_slot().await?;
    blocking(move || {
        let _slot = slot;
        work()
    })
    .await
}
