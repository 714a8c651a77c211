//! One turn of a conversation, in which the model calls tools or writes an answer that is shown as it comes.

use crate::completion::Call;
use crate::dialect::Generation;
use crate::reply::{self, Flaw};
use crate::{Completion, Endpoint, Error, Listener, Request, Round, Said, Tool, Transport};

#[derive(Clone, Debug)]
pub struct Conversation {
    /// How it starts. Its schema is not used.
    pub opening: Request,
    /// With any, the model must call at least one.
    pub tools: Vec<Tool>,
    pub rounds: Vec<Round>,
}

/// Asks for the model's next turn. With no tools, a listener hears the text as it is written.
pub async fn converse(
    transport: &impl Transport,
    endpoint: &Endpoint,
    conversation: &Conversation,
    listener: Option<Listener<'_>>,
) -> Completion<Said> {
    let Conversation { opening, tools, rounds } = conversation;
    let opening = Request { schema: None, ..opening.clone() };
    let mut call = Call::in_conversation(transport, endpoint, &opening, tools, rounds, listener);
    let result = if tools.is_empty() {
        call.answer().await.map(|text| Said { text, ..Said::default() })
    } else {
        calls_of_tools(&mut call, tools, rounds.is_empty()).await
    };
    if result.is_ok() && !tools.is_empty() {
        endpoint.lessons().shape_for_tools = Some(call.shape);
    }
    call.finish(result)
}

async fn calls_of_tools(
    call: &mut Call<'_, impl Transport>,
    tools: &[Tool],
    is_first_turn: bool,
) -> Result<Said, Error> {
    call.refuse_what_ollama_would_cut()?;
    let generation = call.generate(None).await?;
    call.check_stop(&generation, generation.calls.is_empty())?;
    if let Some(said) = with_calls(generation, tools) {
        return Ok(said);
    }
    // Some servers take tools without a word, and never show them to the model.
    if is_first_turn && call.shape.may_hide_tools() {
        call.shape.native_tools = false;
        call.note("it calls no tool; trying again with the tools in the prompt");
    } else {
        call.note("it calls no tool; asking for a repair");
    }
    let generation = call.generate(Some(&Flaw::NoCall)).await?;
    call.check_stop(&generation, generation.calls.is_empty())?;
    with_calls(generation, tools).ok_or_else(|| call.unusable(&Flaw::NoCall))
}

fn with_calls(Generation { text, calls, verbatim, .. }: Generation, tools: &[Tool]) -> Option<Said> {
    let text = reply::split_thinking(&text).0.to_owned();
    if !calls.is_empty() {
        return Some(Said { text, calls, verbatim });
    }
    let calls = reply::written_calls(&text, tools);
    (!calls.is_empty()).then(|| Said { text, calls, ..Said::default() })
}
