//! Opens the repositories that a request is about.

use anyhow::Result;
pub use inquest_corpus::requests::Scope;
use inquest_engine::{Fault, OpenRepository};

use crate::context::Context;

pub(crate) trait Open {
    /// Brings each up to date. There is always at least one.
    async fn open(&self, context: &Context) -> Result<Vec<OpenRepository>>;
    async fn open_one(&self, context: &Context) -> Result<OpenRepository>;
}

impl Open for Scope {
    async fn open(&self, context: &Context) -> Result<Vec<OpenRepository>> {
        let origin = context.caller.origin;
        let mut all = Vec::new();
        for spec in self.specs(origin)? {
            all.push(context.engine.repositories.open(spec, origin, &context.events).await?);
        }
        Ok(all)
    }

    async fn open_one(&self, context: &Context) -> Result<OpenRepository> {
        let Ok([opened]) = <[_; 1]>::try_from(self.open(context).await?) else {
            return Err(Fault::invalid("this is about one repository at a time; name just one").into());
        };
        Ok(opened)
    }
}
