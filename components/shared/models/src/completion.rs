//! One call to a model: ask, reshape what the server refuses, and repair a bad reply once.

use serde_json::Value;

use crate::budget::Excess;
use crate::dialect::{self, Generation, Prompt, Stop};
use crate::exchange::{Exchange, SendError};
use crate::fault::{Cause, Fault};
use crate::reply::{self, Flaw};
use crate::shape::Shape;
use crate::{Completion, Endpoint, Error, Provider, Transport, advice, estimate_tokens, schema};

/// Tokens for the chat template and a request to repair the reply.
const FRAMING_TOKENS: u32 = 120;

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
    Completion {
        result,
        attempts: call.exchange.attempts,
        input_tokens: call.input_tokens,
        output_tokens: call.output_tokens,
    }
}

pub(crate) struct Call<'a, T> {
    exchange: Exchange<'a, T>,
    endpoint: &'a Endpoint,
    request: &'a Request,
    shape: Shape,
    input_tokens: u32,
    output_tokens: u32,
}

impl<'a, T: Transport> Call<'a, T> {
    pub fn new(transport: &'a T, endpoint: &'a Endpoint, request: &'a Request) -> Self {
        let exchange = Exchange::new(transport, endpoint);
        let shape = Shape::first(endpoint, request.schema.is_some());
        Self { exchange, endpoint, request, shape, input_tokens: 0, output_tokens: 0 }
    }

    async fn answer(&mut self) -> Result<String, Error> {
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
            Err(flaw) => {
                let problem = self.endpoint.scrubber.quote(&flaw.to_string());
                Err(advice::bad_reply(
                    self.endpoint,
                    &format!("gave an unusable reply, even on a second try: {problem}"),
                ))
            }
        }
    }

    /// The outer error ends the call. The inner one may be repaired.
    async fn ask(&mut self, repair: Option<&Flaw>) -> Result<Result<String, Flaw>, Error> {
        let generation = self.generate(repair).await?;
        let scrubber = &self.endpoint.scrubber;
        let reading = reply::read(&generation, self.request.schema.as_ref());
        match (&generation.stop, &reading) {
            (Stop::Declined(reason), _) => {
                self.exchange.note("the model declined");
                let reason =
                    if reason.is_empty() { "no reason given".to_owned() } else { scrubber.quote(reason) };
                return Err(advice::bad_reply(self.endpoint, &format!("refused to answer ({reason})")));
            }
            // A JSON object that was closed before the context filled up is complete. Prose may not be.
            (Stop::ContextFull, _) if reading.is_err() || self.request.schema.is_none() => {
                let detail = "the context filled up before the reply ended";
                self.exchange.note(detail);
                // The context is as large as the prompt and the reply together.
                let output = generation.output_tokens.unwrap_or(0);
                let excess = match generation.input_tokens {
                    Some(tokens) => Excess::Prompt { tokens, limit: tokens.saturating_add(output) },
                    None => Excess::Unmeasured,
                };
                return Err(self.too_large(excess, detail));
            }
            (_, Err(flaw)) => self.exchange.note(&scrubber.quote(&flaw.to_string())),
            (Stop::OutputCap, Ok(_)) => self.exchange.note("the reply reached its output cap"),
            (_, Ok(_)) => {}
        }
        Ok(reading)
    }

    /// Gets the model to write something, in whichever shape of request the server accepts.
    pub async fn generate(&mut self, repair: Option<&Flaw>) -> Result<Generation, Error> {
        loop {
            let prompt = self.prompt(repair);
            let fault = match self.exchange.send(dialect::write(self.endpoint, &prompt, &self.shape)).await {
                Ok(body) => match dialect::read(self.endpoint.provider(), &body, prompt.output_cap) {
                    Some(generation) => return Ok(self.accept(&prompt, generation)),
                    None => Fault::not_the_api(200, "JSON that holds no reply"),
                },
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
                _ => None,
            };
            self.exchange.note(adaptation.ok_or_else(|| advice::refused(self.endpoint, &fault))?);
        }
    }

    fn prompt(&self, repair: Option<&Flaw>) -> Prompt<'a> {
        let Request { system, user, schema, .. } = self.request;
        let system = match schema {
            Some(schema) if self.shape.needs_schema_in_prompt() => {
                let outline = schema::outline(schema);
                format!("{system}\n\nReply with one JSON object and nothing else, in this shape:\n{outline}")
            }
            _ => system.clone(),
        };
        // The bad reply is not sent back: it would not fit the budget, and small models copy it.
        let user = repair
            .map_or_else(|| user.clone(), |flaw| format!("{user}\n\n{}", flaw.correction(schema.is_some())));
        let schema = schema.as_ref().unwrap_or(&Value::Null);
        Prompt { system: system.trim_start().to_owned(), user, schema, output_cap: self.output_cap() }
    }

    fn output_cap(&self) -> u32 {
        let window = self.endpoint.window;
        let reasons = self.shape.brief_reasoning || self.endpoint.provider() == Provider::Anthropic;
        self.request.max_output_tokens.clamp(1, window.budget.output)
            + if reasons { window.reasoning } else { 0 }
    }

    /// Counts a generation's tokens, and removes any key that the server echoed in it.
    fn accept(&mut self, prompt: &Prompt, generation: Generation) -> Generation {
        let input = generation.input_tokens.unwrap_or_else(|| estimate_both(&prompt.system, &prompt.user));
        let output = generation
            .output_tokens
            .unwrap_or_else(|| estimate_both(&generation.text, &generation.reasoning));
        self.input_tokens = self.input_tokens.saturating_add(input);
        self.output_tokens = self.output_tokens.saturating_add(output);
        let scrub = |text| self.endpoint.scrubber.scrub_distinctive(text);
        Generation { text: scrub(&generation.text), reasoning: scrub(&generation.reasoning), ..generation }
    }

    /// Estimates of the caller's text, and of what is sent along with it.
    fn sizes(&self) -> (u32, u32) {
        let outline =
            self.request.schema.as_ref().map_or(0, |schema| estimate_tokens(&schema::outline(schema)));
        (estimate_both(&self.request.system, &self.request.user), outline)
    }

    fn too_large(&self, excess: Excess, detail: &str) -> Error {
        let (prompt, outline) = self.sizes();
        advice::too_large(self.endpoint, excess.fits(prompt, outline, self.output_cap()), detail)
    }

    /// Older releases of Ollama ignore `truncate: false`, and drop the start of a long prompt without a word.
    fn refuse_what_ollama_would_cut(&self) -> Result<(), Error> {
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
