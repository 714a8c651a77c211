//! Calls Inquest's own tools. Each is an operation, whose reply is given as short text.

use anyhow::Result;
use inquest_corpus::tools::{Action, OwnTool, read_request, search_request, text};
use inquest_graph::Object;
use inquest_operations::ask::Ask;
use inquest_operations::grep::Grep;
use inquest_operations::history::History;
use inquest_operations::map::AskMap;
use inquest_operations::repositories::ListRepositories;
use inquest_operations::review::ReviewChange;
use inquest_operations::why::Why;
use inquest_operations::{Context, Origin};
use serde_json::from_value;

use crate::text::{repositories, review};

pub(crate) async fn call(tool: &OwnTool, context: &Context, arguments: Object) -> Result<String> {
    let (scope, arguments) = tool.arguments(arguments)?;
    Ok(match tool.action {
        Action::Ask => text::answer(&context.call(Ask { scope, ..from_value(arguments)? }).await?.answer),
        Action::Search => {
            let request = search_request(scope, arguments)?;
            text::hits(&request.query.clone(), &context.call(request).await?)
        }
        Action::Grep => text::matches(&context.call(Grep { scope, ..from_value(arguments)? }).await?),
        Action::Map => text::map(&context.call(AskMap { scope, ..from_value(arguments)? }).await?),
        Action::Read => text::lines(&context.call(read_request(scope, arguments)?).await?),
        Action::History => text::commits(&context.call(History { scope, ..from_value(arguments)? }).await?),
        Action::Why => text::answer(&context.call(Why { scope, ..from_value(arguments)? }).await?.answer),
        Action::Review => review(&context.call(ReviewChange { scope, ..from_value(arguments)? }).await?.0),
        Action::ListRepositories => {
            let is_local = context.caller.origin != Origin::Network;
            repositories(&context.call(ListRepositories).await?, is_local)
        }
    })
}
