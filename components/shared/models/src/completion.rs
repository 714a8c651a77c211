//! One call to a model: ask, reshape what the server refuses, and repair a bad reply once.

use serde_json::Value;

use crate::budget::Excess;
use crate::dialect::{self, Generation, Prompt, Stop};
use crate::exchange::{Exchange, SendError};
use crate::fault::{Cause, Fault};
use crate::reply::{self, Flaw};
use crate::shape::Shape;
use crate::{
    Completion, Endpoint, Error, Listener, Provider, Round, Tool, Transport, advice, estimate_tokens, schema,
    tools,
};

/// Tokens for the chat template and a request to repair the reply.
const FRAMING_TOKENS: u32 = 120;
/// The room for reasoning that a model gets once it has run out of it, if the context has that much.
const LONG_REASONING: u32 = 12_000;

/// What a stage asks of its model.
#[derive(Clone, Debug)]
pub struct Request {
    pub system: String,
    pub user: String,
    /// A JSON Schema for an object. Every property counts as required.
    pub schema: Option<Value>,
    /// Lowered to the endpoint's budget.
    pub max_output_tokens: u32,
}

/// Asks a model, with whatever retries can help. A request that is too large is left for the caller to shrink.
pub async fn complete(transport: &impl Transport, endpoint: &Endpoint, request: &Request) -> Completion {
    let mut call = Call::new(transport, endpoint, request);
    let result = call.answer().await;
    call.finish(result)
}

pub(crate) struct Call<'a, T> {
    exchange: Exchange<'a, T>,
    endpoint: &'a Endpoint,
    request: &'a Request,
    tools: &'a [Tool],
    rounds: &'a [Round],
    pub shape: Shape,
    input_tokens: u32,
    cached_tokens: u32,
    output_tokens: u32,
}

impl<'a, T: Transport> Call<'a, T> {
    pub fn new(transport: &'a T, endpoint: &'a Endpoint, request: &'a Request) -> Self {
        let exchange = Exchange::new(transport, endpoint);
        let mut shape = Shape::first(endpoint.provider(), endpoint.model(), request.schema.is_some());
        shape.brief_reasoning |=
            endpoint.provider() == Provider::OpenAiCompatible && endpoint.lessons().reasons_at_length;
        Self {
            exchange,
            endpoint,
            request,
            tools: &[],
            rounds: &[],
            shape,
            input_tokens: 0,
            cached_tokens: 0,
            output_tokens: 0,
        }
    }

    pub fn in_conversation(
        transport: &'a T,
        endpoint: &'a Endpoint,
        opening: &'a Request,
        tools: &'a [Tool],
        rounds: &'a [Round],
        listener: Option<Listener<'a>>,
    ) -> Self {
        let mut call = Self { tools, rounds, ..Self::new(transport, endpoint, opening) };
        if !tools.is_empty() {
            call.shape =
                endpoint.lessons().shape_for_tools.unwrap_or(call.shape.with_tools(endpoint.model()));
        } else if listener.is_some() && endpoint.scrubber.works_word_by_word() {
            call.shape.streams = true;
            call.exchange.listener = listener;
        }
        call
    }

    pub fn finish<R>(self, result: Result<R, Error>) -> Completion<R> {
        let Self { exchange, input_tokens, cached_tokens, output_tokens, .. } = self;
        Completion { result, attempts: exchange.attempts, input_tokens, cached_tokens, output_tokens }
    }

    /// Adds to the note on the latest attempt.
    pub fn note(&mut self, text: &str) {
        self.exchange.note(text);
    }

    pub async fn answer(&mut self) -> Result<String, Error> {
        self.refuse_what_ollama_would_cut()?;
        let flaw = match self.ask(None).await? {
            Ok(text) => return Ok(text),
            Err(flaw) => flaw,
        };
        self.exchange.note("asking for a repair");
        match self.ask(Some(&flaw)).await? {
            Ok(text) => Ok(text),
            Err(Flaw::CutOff { leading: Some(text) }) => {
                self.exchange.note("kept its complete leading items");
                Ok(text)
            }
            Err(flaw) => Err(self.unusable(&flaw)),
        }
    }

    pub fn unusable(&self, flaw: &Flaw) -> Error {
        let problem = self.endpoint.scrubber.quote(&flaw.to_string());
        advice::bad_reply(self.endpoint, &format!("gave an unusable reply, even on a second try: {problem}"))
    }

    /// The outer error ends the call. The inner one may be repaired.
    async fn ask(&mut self, repair: Option<&Flaw>) -> Result<Result<String, Flaw>, Error> {
        let generation = self.generate(repair).await?;
        let reading = reply::read(&generation, self.request.schema.as_ref());
        // A JSON object that was closed before the context filled up is complete. Prose may not be.
        self.check_stop(&generation, reading.is_err() || self.request.schema.is_none())?;
        match &reading {
            Err(flaw) => self.exchange.note(&self.endpoint.scrubber.quote(&flaw.to_string())),
            Ok(_) if generation.stop == Stop::OutputCap => {
                self.exchange.note("the reply reached its output cap")
            }
            Ok(_) => {}
        }
        Ok(reading)
    }

    /// Fails if the model declined, or ran out of context in a reply that may be incomplete.
    pub fn check_stop(&mut self, generation: &Generation, may_be_incomplete: bool) -> Result<(), Error> {
        match &generation.stop {
            Stop::Declined(reason) => {
                self.exchange.note("the model declined");
                let reason = match reason.as_str() {
                    "" => "no reason given".to_owned(),
                    reason => self.endpoint.scrubber.quote(reason),
                };
                Err(advice::bad_reply(self.endpoint, &format!("refused to answer ({reason})")))
            }
            Stop::ContextFull if may_be_incomplete => {
                let detail = "the context filled up before the reply ended";
                self.exchange.note(detail);
                // The context is as large as the prompt and the reply together.
                let output = generation.output_tokens.unwrap_or(0);
                let excess = match generation.input_tokens {
                    Some(tokens) => Excess::Prompt { tokens, limit: tokens.saturating_add(output) },
                    None => Excess::Unmeasured,
                };
                Err(self.too_large(excess, detail))
            }
            _ => Ok(()),
        }
    }

    /// Gets the model to write something, with a second try if its reasoning left no room for that.
    pub async fn generate(&mut self, repair: Option<&Flaw>) -> Result<Generation, Error> {
        let generation = self.send_until_accepted(repair).await?;
        if self.make_room_for_reasoning(&generation) {
            self.send_until_accepted(repair).await
        } else {
            Ok(generation)
        }
    }

    /// Asks in whichever shape of request the server accepts.
    pub async fn send_until_accepted(&mut self, repair: Option<&Flaw>) -> Result<Generation, Error> {
        loop {
            let prompt = self.prompt(repair);
            let fault = match self.exchange.send(dialect::write(self.endpoint, &prompt, &self.shape)).await {
                Ok(body) => {
                    match dialect::read(self.endpoint.provider(), &self.shape, &body, prompt.output_cap) {
                        Some(generation) => return Ok(self.accept(&prompt, generation)),
                        None => Fault::not_the_api(200, "JSON that holds no reply"),
                    }
                }
                Err(SendError::Refused(fault)) => fault,
                Err(SendError::GaveUp(error)) => return Err(error),
            };
            let adaptation = match fault.cause {
                Cause::InvalidJson(text) => {
                    return Ok(self.accept(&prompt, Generation::failed(text)));
                }
                Cause::TooLarge(excess) => {
                    return Err(self.too_large(excess, &fault.summary(&self.endpoint.scrubber)));
                }
                Cause::Rejected => self.shape.adapt(&fault),
                Cause::NotTheApi | Cause::Model if self.shape.uses_responses() => {
                    self.shape.may_use_responses = false;
                    Some("trying again as a chat completion")
                }
                _ => None,
            };
            self.exchange.note(adaptation.ok_or_else(|| advice::refused(self.endpoint, &fault))?);
        }
    }

    /// Raises the cap, for this call and later ones, if reasoning has used it up. Says whether it did.
    fn make_room_for_reasoning(&mut self, generation: &Generation) -> bool {
        let has_reasoned = generation.has_hidden_reasoning
            || !generation.reasoning.is_empty()
            || generation.text.trim_start().starts_with(reply::THINK_START);
        // Groq counts the cap against a minute's allowance, whether it is used or not.
        if generation.stop != Stop::OutputCap || !has_reasoned || self.endpoint.provider() == Provider::Groq {
            return false;
        }
        let cap = self.output_cap();
        self.endpoint.lessons().reasons_at_length = true;
        if self.output_cap() <= cap {
            return false;
        }
        self.shape.brief_reasoning |= self.endpoint.provider() == Provider::OpenAiCompatible;
        self.exchange.note("its reasoning used up the output cap; trying again with a larger one");
        true
    }

    fn prompt(&self, repair: Option<&Flaw>) -> Prompt<'a> {
        let Request { system, user, schema, .. } = self.request;
        let system = match schema {
            Some(schema) if self.shape.needs_schema_in_prompt() => {
                let outline = schema::outline(schema);
                format!("{system}\n\nReply with one JSON object and nothing else, in this shape:\n{outline}")
            }
            _ if !self.tools.is_empty() && !self.shape.native_tools => {
                format!("{system}\n\n{}", tools::describe(self.tools))
            }
            _ => system.clone(),
        };
        // The bad reply is not sent back: it would not fit the budget, and small models copy it.
        let correction = repair.map(|flaw| flaw.correction(schema.is_some()));
        let user = match &correction {
            Some(correction) if self.rounds.is_empty() => format!("{user}\n\n{correction}"),
            _ => user.clone(),
        };
        Prompt {
            system: system.trim_start().to_owned(),
            user,
            rounds: self.rounds,
            correction,
            tools: if self.shape.native_tools { self.tools } else { &[] },
            schema: schema.as_ref().unwrap_or(&Value::Null),
            output_cap: self.output_cap(),
        }
    }

    fn output_cap(&self) -> u32 {
        let window = self.endpoint.window;
        let reasons = self.shape.brief_reasoning || self.endpoint.provider() == Provider::Anthropic;
        let for_reply = self.request.max_output_tokens.clamp(1, window.budget.output);
        let usual = for_reply + if reasons { window.reasoning } else { 0 };
        if !self.endpoint.lessons().reasons_at_length {
            return usual;
        }
        let (prompt, outline) = self.sizes();
        let room = window.context.saturating_sub(prompt).saturating_sub(outline + FRAMING_TOKENS);
        room.min(for_reply + LONG_REASONING).max(usual)
    }

    /// Counts a generation's tokens, and removes any key that the server echoed in it.
    fn accept(&mut self, prompt: &Prompt, generation: Generation) -> Generation {
        let estimate = || estimate_both(&prompt.system, &prompt.user).saturating_add(self.tokens_of_rounds());
        let input = generation.input_tokens.unwrap_or_else(estimate);
        self.cached_tokens =
            self.cached_tokens.saturating_add(generation.cached_tokens.unwrap_or(0).min(input));
        let output = generation
            .output_tokens
            .unwrap_or_else(|| estimate_both(&generation.text, &generation.reasoning));
        self.input_tokens = self.input_tokens.saturating_add(input);
        self.output_tokens = self.output_tokens.saturating_add(output);
        let scrub = |text| self.endpoint.scrubber.scrub_distinctive(text);
        let mut generation = Generation {
            text: scrub(&generation.text),
            reasoning: scrub(&generation.reasoning),
            ..generation
        };
        // Calls that echo a key are dropped whole, since masking would spoil the signed turn that holds them.
        let turn = generation.verbatim.to_string();
        if self.endpoint.scrubber.scrub_distinctive(&turn) != turn {
            generation.calls.clear();
        }
        generation
    }

    fn tokens_of_rounds(&self) -> u32 {
        let tokens = |round: &Round| estimate_both(&round.said_as_text(), &round.results.concat());
        self.rounds.iter().map(tokens).fold(0, u32::saturating_add)
    }

    /// Estimates of the caller's text, and of what is sent along with it.
    fn sizes(&self) -> (u32, u32) {
        let outline = match &self.request.schema {
            Some(schema) => estimate_tokens(&schema::outline(schema)),
            None if self.tools.is_empty() => 0,
            None => estimate_tokens(&tools::describe(self.tools)),
        };
        (
            estimate_both(&self.request.system, &self.request.user).saturating_add(self.tokens_of_rounds()),
            outline,
        )
    }

    fn too_large(&self, excess: Excess, detail: &str) -> Error {
        let (prompt, outline) = self.sizes();
        advice::too_large(self.endpoint, excess.fits(prompt, outline, self.output_cap()), detail)
    }

    /// Older releases of Ollama ignore `truncate: false`, and drop the start of a long prompt without a word.
    pub fn refuse_what_ollama_would_cut(&self) -> Result<(), Error> {
        if self.endpoint.provider() != Provider::Ollama {
            return Ok(());
        }
        let (prompt, outline) = self.sizes();
        let context = self.endpoint.window.context;
        let fits = context.saturating_sub(self.output_cap() + FRAMING_TOKENS).saturating_sub(outline);
        if prompt <= fits {
            return Ok(());
        }
        let detail = format!("about {prompt} tokens, where a context of {context} has room for {fits}");
        Err(advice::too_large(self.endpoint, fits, &detail))
    }
}

fn estimate_both(first: &str, second: &str) -> u32 {
    estimate_tokens(first).saturating_add(estimate_tokens(second))
}
