//! Says why some lines are as they are.

use anyhow::Result;
use inquest_corpus::requests::Request;
pub use inquest_corpus::requests::why::{Why, WhyQuestion};
use inquest_engine::Corpus;
use inquest_pipeline::request::given;

use crate::ask::{Answered, Ask, load_preset};
use crate::context::{Context, Operation, Permission};
use crate::scope::Open;

impl Operation for Why {
    type Output = Answered;
    const NEEDS: Permission = Permission::Read;

    async fn run(self, context: &Context) -> Result<Answered> {
        let preset = load_preset(context, given(&self.preset)).await?;
        let mut repositories = self.scope.open(context).await?;
        let corpus = Corpus::new(repositories.clone(), context.lookup_slot().await?);
        let origin = context.caller.origin;
        let found = corpus.read_with_clock(move |corpus, clock| self.answer(corpus, origin, clock)).await;
        drop(corpus);
        let WhyQuestion { repo_name, question, .. } = found?;
        repositories.retain(|opened| opened.name() == repo_name);
        Ask { question, ..Ask::default() }.answer(context, preset, repositories).await
    }
}
