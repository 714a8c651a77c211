//! Counts the questions and the model tokens of a day, in UTC, against their limits.
//!
//! The store has no atomic addition, so of two requests that count at the same moment, one may be missed.

use serde::{Deserialize, Serialize};
use serde_json::json;
use spin_sdk::key_value::Store;

use crate::settings::limit;
use crate::{Refusal, clock};

const DAY_SECONDS: u64 = 24 * 3600;

pub struct Allowance {
    variable: &'static str,
    noun: &'static str,
    when_public: u64,
}

#[derive(Serialize, Deserialize)]
struct Count {
    /// Since 1970.
    day: u64,
    used: u64,
}

impl Allowance {
    pub const QUESTIONS: Self = Self { variable: "questions_per_day", noun: "questions", when_public: 1_000 };
    pub const TOKENS: Self =
        Self { variable: "tokens_per_day", noun: "model tokens", when_public: 1_000_000 };

    /// Fails once today's have all been used.
    pub fn check(&self) -> Result<(), Refusal> {
        let Some(most) = limit(self.variable, Some(self.when_public))? else { return Ok(()) };
        if self.today(&Store::open_default()?)?.used < most {
            return Ok(());
        }
        let Self { variable, noun, .. } = self;
        let message = format!(
            "this edge has used its {most} {noun} for today; try again after midnight UTC, or raise the Spin variable `{variable}`"
        );
        Err(Refusal { retry_after: DAY_SECONDS - seconds() % DAY_SECONDS, ..Refusal::new(429, message) })
    }

    pub fn spend(&self, amount: u64) -> Result<(), Refusal> {
        if limit(self.variable, Some(self.when_public))?.is_none() {
            return Ok(());
        }
        let store = Store::open_default()?;
        let Count { day, used } = self.today(&store)?;
        Ok(store.set(
            &self.key(),
            json!(Count { day, used: used.saturating_add(amount) }).to_string().as_bytes(),
        )?)
    }

    fn today(&self, store: &Store) -> Result<Count, Refusal> {
        let day = seconds() / DAY_SECONDS;
        let stored = store.get(&self.key())?.and_then(|bytes| serde_json::from_slice::<Count>(&bytes).ok());
        Ok(stored.filter(|count| count.day == day).unwrap_or(Count { day, used: 0 }))
    }

    fn key(&self) -> String {
        format!("used-{}", self.variable)
    }
}

fn seconds() -> u64 {
    clock::since_epoch() / 1_000_000_000
}
