//! Questions that agents often ask of their case file.

use inquest_question::{Kind, Reading};

use crate::{CaseFile, Evidence, Selection, SettingValue};

/// What kind of answer a question wants, in broad groups. A [`Reading`] tells more kinds apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// A reason, which a commit or a comment may give.
    Why,
    /// The code that uses something, or that a change to it would affect.
    Callers,
    /// The code that something calls.
    Callees,
    /// The tests of something.
    Tests,
    /// Where something is and how it works.
    Code,
}

/// Conveniences on a [`CaseFile`].
pub trait Case {
    /// Whether the stage may call `model`, `search`, `history` or `graph`, or has `graph_write`.
    fn granted(&self, capability: &str) -> bool;
    fn setting(&self, name: &str) -> Option<&SettingValue>;
    /// A setting that is a whole number, or `default`.
    fn count_setting(&self, name: &str, default: u32) -> u32;
    fn evidence_with_id(&self, id: &str) -> Option<&Evidence>;
    /// The evidence that navigators chose for this reason, with their selection of it.
    fn chosen_as(&self, reason: &str) -> Vec<(&Selection, &Evidence)>;
    fn intent(&self) -> Intent;
    /// The question for a prompt, after the conversation's last few turns.
    fn question_in_context(&self) -> String;
}

impl Case for CaseFile {
    fn granted(&self, capability: &str) -> bool {
        self.stage.grants.iter().any(|grant| grant == capability)
    }

    fn setting(&self, name: &str) -> Option<&SettingValue> {
        self.stage.settings.iter().find(|setting| setting.name == name).map(|setting| &setting.value)
    }

    fn count_setting(&self, name: &str, default: u32) -> u32 {
        match self.setting(name) {
            Some(SettingValue::Integer(count)) => u32::try_from(*count).unwrap_or(default),
            _ => default,
        }
    }

    fn evidence_with_id(&self, id: &str) -> Option<&Evidence> {
        self.evidence.iter().find(|evidence| evidence.id == id)
    }

    fn chosen_as(&self, reason: &str) -> Vec<(&Selection, &Evidence)> {
        let selections = self.findings.selections.iter().filter(|selection| selection.reason == reason);
        selections.filter_map(|selection| Some((selection, self.evidence_with_id(&selection.id)?))).collect()
    }

    fn intent(&self) -> Intent {
        match Reading::new(&self.question).kind() {
            Kind::Why => Intent::Why,
            Kind::Callers | Kind::Uses | Kind::Impact => Intent::Callers,
            Kind::Callees => Intent::Callees,
            Kind::Tested => Intent::Tests,
            _ => Intent::Code,
        }
    }

    fn question_in_context(&self) -> String {
        let mut text = String::new();
        for turn in &self.conversation[self.conversation.len().saturating_sub(2)..] {
            text += &format!("Earlier question: {}\n", crate::clip(&turn.question, 300));
            if !turn.answer.is_empty() {
                text += &format!("Earlier answer: {}\n", crate::clip(&turn.answer, 500));
            }
        }
        format!("{text}Question: {}\n", crate::clip(&self.question, 3_000))
    }
}

/// `total` for `Cart.total` or `Cart::total`.
pub fn short_name(qualified: &str) -> &str {
    qualified.rsplit(['.', ':']).next().unwrap_or(qualified)
}
