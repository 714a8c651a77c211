//! Asks the stage's model for typed JSON or for the answer's text, within its token budget.

use serde::de::DeserializeOwned;

use crate::conversation::Dialogue;
use crate::text::estimate_tokens;
use crate::{Case, CaseFile, Host, ModelError, Prompt, SettingValue};

/// How often a prompt is made smaller before giving up.
const MOST_SHRINKS: usize = 3;

/// The input budget of a context of about 16,000 tokens.
const LEAST_THOROUGH_INPUT: u32 = 12_000;

/// How a stage is to use its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// It has none.
    NoModel,
    /// With short prompts, since the stage lacks the setting `thorough`.
    Brief,
    /// With short prompts, since the model's context is small. Such a model is often a weak one too.
    SmallContext,
    Thorough,
}

impl Depth {
    pub fn of(case: &CaseFile, host: &impl Host) -> Self {
        if !case.granted("model") {
            Self::NoModel
        } else if case.setting("thorough") != Some(&SettingValue::Flag(true)) {
            Self::Brief
        } else if host.budget().input < LEAST_THOROUGH_INPUT {
            Self::SmallContext
        } else {
            Self::Thorough
        }
    }
}

/// A prompt that is being filled up to a number of tokens.
pub struct Pack {
    text: String,
    left: u32,
}

impl Pack {
    pub fn tokens_left(&self) -> u32 {
        self.left
    }

    /// Adds text that the prompt cannot do without, whether it fits or not.
    pub fn always(&mut self, text: &str) {
        self.left = self.left.saturating_sub(estimate_tokens(text));
        self.text += text;
    }

    /// Adds text if it fits, and says whether it did.
    pub fn offer(&mut self, text: &str) -> bool {
        let fits = estimate_tokens(text) <= self.left;
        if fits {
            self.always(text);
        }
        fits
    }

    /// Adds a title and as many of the lines under it as fit. With no lines, it adds nothing.
    pub fn list(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        let mut title = format!("\n{title}\n");
        for line in lines {
            if self.offer(&format!("{title}{line}\n")) {
                title.clear();
            }
        }
    }
}

/// One request for JSON.
pub struct Ask<'a> {
    /// The stage's `instructions` setting is added to this.
    pub system: &'a str,
    /// Built with [`crate::schema`].
    pub schema: serde_json::Value,
    pub max_output_tokens: u32,
    /// The share of the input budget to use. Stages on one model may share a quota.
    pub share: f64,
}

impl Ask<'_> {
    /// Has `fill` write the prompt and sends it. If the provider finds it too large, `fill` is
    /// called again with less room.
    pub fn send<T: DeserializeOwned>(
        &self,
        case: &CaseFile,
        host: &impl Host,
        fill: impl FnMut(&mut Pack),
    ) -> Result<T, String> {
        let system = with_instructions(self.system, case);
        let schema = self.schema.to_string();
        let fixed = estimate_tokens(&system) + estimate_tokens(&schema);
        let room = (f64::from(host.budget().input) * self.share) as u32;
        let json = send_shrinking(room, fixed, fill, |user| {
            let max_output_tokens = Some(self.max_output_tokens);
            host.complete(&Prompt {
                system: system.clone(),
                user,
                schema: Some(schema.clone()),
                max_output_tokens,
            })
        })?;
        serde_json::from_str(&json).map_err(|e| format!("the model's reply has the wrong shape: {e}"))
    }
}

/// As [`Ask::send`], for a synthesiser's text, which the user sees as it is written.
pub fn write_answer(
    system: &str,
    case: &CaseFile,
    host: &impl Host,
    fill: impl FnMut(&mut Pack),
) -> Result<String, String> {
    let system = with_instructions(system, case);
    let budget = host.budget();
    send_shrinking(budget.input, estimate_tokens(&system), fill, |user| {
        let dialogue = Dialogue {
            system: system.clone(),
            user,
            max_output_tokens: budget.output,
            is_answer: true,
            ..Dialogue::default()
        };
        host.next_turn(&dialogue).map(|said| said.text)
    })
}

/// A system text, with the stage's `instructions` setting after it.
pub fn with_instructions(system: &str, case: &CaseFile) -> String {
    match case.setting("instructions") {
        Some(SettingValue::Text(instructions)) => format!("{}\n\n{instructions}", system.trim()),
        _ => system.trim().to_owned(),
    }
}

/// `fixed` is the part of `room` that is taken by what cannot shrink.
fn send_shrinking(
    mut room: u32,
    fixed: u32,
    mut fill: impl FnMut(&mut Pack),
    send: impl Fn(String) -> Result<String, ModelError>,
) -> Result<String, String> {
    let mut last_size = u32::MAX;
    for _ in 0..=MOST_SHRINKS {
        let mut pack = Pack { text: String::new(), left: room.saturating_sub(fixed) };
        fill(&mut pack);
        let size = fixed + estimate_tokens(&pack.text);
        if size >= last_size {
            break;
        }
        match send(pack.text) {
            Ok(reply) => return Ok(reply),
            Err(ModelError::TooLarge(fits)) => {
                // At least a tenth smaller, whatever the provider says would fit.
                room = fits.min(size / 10 * 9);
                last_size = size;
            }
            Err(ModelError::BadReply(reason) | ModelError::Unavailable(reason)) => return Err(reason),
        }
    }
    Err(format!(
        "the model refused even the smallest prompt ({last_size} tokens) as too large; \
         choose a model with a larger context, or shorten the question"
    ))
}
