//! The `conversation` interface, which the grant `model` covers.

use inquest_models::estimate_tokens;

use super::Capability;
use super::gate::Gate;
use crate::broker::Stop;
use crate::conversation::{Dialogue, Said};
use crate::types::ModelError;

impl Gate {
    pub async fn conversation_next_turn(
        &mut self,
        mut dialogue: Dialogue,
    ) -> Result<Result<Said, ModelError>, Stop> {
        self.broker.admit(Capability::Model)?;
        let most = self.broker.admit_prompt(tokens_of(&dialogue))?.min(self.services.budget().output);
        dialogue.max_output_tokens = dialogue.max_output_tokens.min(most).max(1);
        // The model may write source from memory, which such a stage's answer is cleared of only at its end.
        dialogue.is_answer &= !self.broker.is_names_only();

        let mut call = self.services.converse(dialogue).await;
        let verbatim = std::mem::take(&mut call.verbatim);
        let outcome = call.outcome().map(|text| Said { text, calls: call.tool_calls.clone(), verbatim });
        self.broker.record_model_call(call);
        Ok(outcome.map(|said| self.show_said(said)))
    }

    fn show_said(&self, mut said: Said) -> Said {
        if self.broker.is_names_only() {
            said.text = self.broker.show_reply(said.text);
            for call in &mut said.calls {
                call.arguments = self.broker.show_reply(std::mem::take(&mut call.arguments));
            }
            said.verbatim = self.broker.show_reply(said.verbatim);
        }
        said
    }
}

fn tokens_of(Dialogue { system, user, tools, rounds, .. }: &Dialogue) -> u32 {
    let mut texts = vec![system, user];
    texts.extend(tools.iter().flat_map(|tool| [&tool.name, &tool.description, &tool.schema]));
    for round in rounds {
        texts.extend([&round.said.text, &round.said.verbatim].into_iter().chain(&round.results));
        texts.extend(round.said.calls.iter().map(|call| &call.arguments));
    }
    texts.into_iter().map(|text| estimate_tokens(text)).fold(0, u32::saturating_add)
}
