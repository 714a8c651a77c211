//! How many tokens a request may hold, and how far to shrink one that held too many.

use crate::Provider;

/// Groq's free tier gives each model 8,000 tokens a minute, and counts the output cap up front. The small
/// model serves the navigator (400), the analyst (3,500 + 1,200) and the critic (1,400 + 700), which
/// leaves 800 for their schemas.
const GROQ_FREE_TIER: Budget = Budget { input: 3_500, output: 1_200 };

/// The tokens that one request may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// For the system and user text together, as [`estimate_tokens`] counts them.
    pub input: u32,
    pub output: u32,
}

/// How an endpoint's context is shared out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub context: u32,
    pub budget: Budget,
    /// Added to the output cap for a model whose hidden reasoning counts against it.
    pub reasoning: u32,
}

impl Window {
    pub const SMALLEST_CONTEXT: u32 = 1_024;

    pub fn new(provider: Provider, context: Option<u32>) -> Self {
        let context = match (context, provider) {
            (Some(context), _) => context,
            (None, Provider::Groq) => return Self { context: 8_000, budget: GROQ_FREE_TIER, reasoning: 0 },
            // Far below what these models take: more evidence than this costs more and seldom helps.
            (None, Provider::OpenAi | Provider::Anthropic) => 32_000,
            (None, Provider::Ollama | Provider::OpenAiCompatible) => 8_192,
        };
        let reasoning = match provider {
            Provider::OpenAi | Provider::Anthropic => (context / 8).min(2_048),
            _ => 0,
        };
        let most_output = if context < 64_000 { 4_096 } else { 8_192 };
        let output = (context / 6).clamp(1_200, most_output).min(context / 3);
        // For the chat template, the schema's outline and a request to repair a reply.
        let framing = (context / 6).min(700);
        Self { context, budget: Budget { input: context - output - reasoning - framing, output }, reasoning }
    }
}

/// Counts a token for every three ASCII bytes, and one for each other character. Most tokenisers give fewer.
pub fn estimate_tokens(text: &str) -> u32 {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    let other = text.chars().count() - ascii;
    u32::try_from(ascii.div_ceil(3) + other).unwrap_or(u32::MAX)
}

/// What a provider said about a request that was too large, in its own tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Prompt { tokens: u32, limit: u32 },
    PromptAndOutput { tokens: u32, limit: u32 },
    Unmeasured,
}

impl Excess {
    /// The size, by our estimate, to which a prompt must shrink. `framing` was sent with it and cannot shrink.
    pub fn fits(self, prompt: u32, framing: u32, output_cap: u32) -> u32 {
        let (tokens, limit) = match self {
            Self::Prompt { tokens, limit } => (tokens, limit),
            Self::PromptAndOutput { tokens, limit } => (tokens.saturating_sub(output_cap), limit),
            Self::Unmeasured => (0, 0),
        };
        let room = limit.saturating_sub(output_cap);
        if tokens <= room {
            // The figures are missing or do not explain the refusal.
            return prompt / 2;
        }
        let sent = u64::from(prompt) + u64::from(framing);
        // The text that is kept may be denser than the text that is dropped.
        let scaled = sent.saturating_mul(room.into()) / u64::from(tokens) * 95 / 100;
        u32::try_from(scaled).unwrap_or(u32::MAX).saturating_sub(framing)
    }
}
