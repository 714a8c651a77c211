//! Asks the stage's model for typed JSON, within its token budget.

use serde::de::DeserializeOwned;

use crate::text::estimate_tokens;
use crate::{Case, CaseFile, Host, ModelError, Prompt, SettingValue};

/// How often a prompt is made smaller before giving up.
const MOST_SHRINKS: usize = 3;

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
        mut fill: impl FnMut(&mut Pack),
    ) -> Result<T, String> {
        let mut system = self.system.trim().to_owned();
        if let Some(SettingValue::Text(instructions)) = case.setting("instructions") {
            system += &format!("\n\n{instructions}");
        }
        let schema = self.schema.to_string();
        let fixed = estimate_tokens(&system) + estimate_tokens(&schema);
        let mut room = (f64::from(host.budget().input) * self.share) as u32;
        let mut last_size = u32::MAX;
        for _ in 0..=MOST_SHRINKS {
            let mut pack = Pack { text: String::new(), left: room.saturating_sub(fixed) };
            fill(&mut pack);
            let size = fixed + estimate_tokens(&pack.text);
            if size >= last_size {
                break;
            }
            let max_output_tokens = Some(self.max_output_tokens);
            let prompt = Prompt {
                system: system.clone(),
                user: pack.text,
                schema: Some(schema.clone()),
                max_output_tokens,
            };
            match host.complete(&prompt) {
                Ok(json) => {
                    return serde_json::from_str(&json)
                        .map_err(|e| format!("the model's reply has the wrong shape: {e}"));
                }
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
}
