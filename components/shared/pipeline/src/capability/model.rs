//! The `model` capability.

use inquest_models::estimate_tokens;

use super::Capability;
use super::gate::Gate;
use crate::broker::Stop;
use crate::types::{ModelError, Prompt, TokenBudget};

impl Gate {
    pub async fn model_budget(&mut self) -> Result<TokenBudget, Stop> {
        self.broker.admit(Capability::Model)?;
        let model = self.services.budget();
        let left = self.broker.tokens_left();
        let output = model.output.min(left / 3);
        Ok(TokenBudget { input: model.input.min(left - output), output })
    }

    pub async fn model_complete(&mut self, mut prompt: Prompt) -> Result<Result<String, ModelError>, Stop> {
        self.broker.admit(Capability::Model)?;
        let texts = [&prompt.system, &prompt.user].into_iter().chain(&prompt.schema);
        let input = texts.map(|text| estimate_tokens(text)).fold(0, u32::saturating_add);
        let most = self.broker.admit_prompt(input)?.min(self.services.budget().output);
        prompt.max_output_tokens =
            Some(prompt.max_output_tokens.map_or(most, |asked| asked.min(most)).max(1));

        let call = self.services.complete(prompt).await;
        let outcome = call.outcome().map(|reply| self.broker.show_reply(reply));
        self.broker.record_model_call(call);
        Ok(outcome)
    }
}
