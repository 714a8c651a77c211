//! The operations that only read some repositories. `inquest_corpus` defines each, since a bundle has them too.

use anyhow::Result;
use inquest_corpus::requests::Request;
use inquest_corpus::requests::explore::{ListFiles, ShowActivity};
use inquest_corpus::requests::grep::Grep;
use inquest_corpus::requests::history::History;
use inquest_corpus::requests::map::AskMap;
use inquest_corpus::requests::read::Read;
use inquest_corpus::requests::search::Search;
use inquest_engine::Corpus;

use crate::context::{Context, Operation, Permission};
use crate::scope::Open;

macro_rules! operations {
    ($($request:ty),*) => {$(
        impl Operation for $request {
            type Output = <Self as Request>::Reply;
            const NEEDS: Permission = Permission::Read;

            async fn run(self, context: &Context) -> Result<Self::Output> {
                answer(self, context).await
            }
        }
    )*};
}

operations!(AskMap, Grep, History, ListFiles, Read, Search, ShowActivity);

pub(crate) async fn answer<R: Request<Reply: Send> + Send + 'static>(
    request: R,
    context: &Context,
) -> Result<R::Reply> {
    let origin = context.caller.origin;
    request.check(origin)?;
    let repositories = request.scope().open(context).await?;
    let slot = if R::READS_HISTORY { context.question_slot().await? } else { context.lookup_slot().await? };
    Corpus::new(repositories, slot)
        .read_with_clock(move |corpus, clock| request.answer(corpus, origin, clock))
        .await
}
