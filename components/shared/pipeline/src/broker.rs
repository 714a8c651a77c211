//! Stands between one stage and its capabilities: grants, limits, ids and the view.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Ledger;
use crate::capability::Capability;
use crate::preset::Limits;
use crate::trace::{LogLine, LookUp, ModelCall, Usage};
use crate::types::{Evidence, LogLevel, Provenance, Relations};
use crate::view::Redactor;

/// The most results that one call returns.
const MOST_RESULTS: u32 = 100;
const MOST_ACHIEVEMENTS: usize = 100;
const LONGEST_ACHIEVEMENT: usize = 60;
const MOST_LOOK_UPS: usize = 200;
/// In bytes, for each part of its description.
const LONGEST_LOOK_UP: usize = 300;
const MOST_LOG_LINES: usize = 200;
const LONGEST_LOG_LINE: usize = 2_000;

/// Why a stage was stopped. Each message names the preset key that would allow more.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Stop {
    #[error("it called `{0}`, which it was not granted; add \"{0}\" to its `capabilities` to allow that")]
    Denied(Capability),
    #[error("it went over its CPU limit (`limits.cpu_ms` = {0})")]
    Cpu(u32),
    #[error("it went over its memory limit (`limits.memory_mb` = {0})")]
    Memory(u32),
    #[error("it went over its limit on calls (`limits.calls` = {0})")]
    Calls(u32),
    #[error("it went over its limit on model tokens (`limits.tokens` = {0})")]
    Tokens(u32),
    #[error("it went over its limit on output (`limits.output_kb` = {0})")]
    Output(u32),
    #[error("it went over its time limit (`limits.seconds` = {0})")]
    Time(u32),
}

/// What a broker needs to know of its stage. It can be sent to a broker in another component.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Permit {
    pub(crate) capabilities: Vec<Capability>,
    pub(crate) limits: Limits,
    /// The analyst's quotes, if the stage has a names-only view.
    pub(crate) hidden_quotes: Option<Vec<String>>,
}

impl Permit {
    /// How long the stage may take, waiting included.
    pub fn seconds(&self) -> u32 {
        self.limits.seconds
    }
}

/// Checks and counts one stage's calls, and gives ids to the evidence that they return. It lives for one
/// run of the stage, and holds the ledger meanwhile.
pub struct Broker {
    ledger: Ledger,
    capabilities: Vec<Capability>,
    limits: Limits,
    redactor: Option<Redactor>,
    usage: Usage,
}

impl Broker {
    /// How much a stage may print to each stream between two lines of its log. More is dropped, with no error.
    pub const MOST_PRINTED_BYTES: usize = 64 << 10;
    /// How many random bytes one call may ask for. The host makes them, outside the guest's limits.
    pub const MOST_RANDOM_BYTES: u64 = 64 << 10;

    pub fn new(Permit { capabilities, limits, hidden_quotes }: Permit, ledger: Ledger) -> Self {
        let redactor = hidden_quotes.map(|quotes| Redactor::new(&ledger, quotes));
        Self { ledger, capabilities, limits, redactor, usage: Usage::default() }
    }

    pub fn holds(&self, capability: Capability) -> Result<(), Stop> {
        // The map shows nothing that search cannot, and presets from before it existed should have it too.
        let is_included = capability == Capability::Map && self.capabilities.contains(&Capability::Search);
        if is_included || self.capabilities.contains(&capability) {
            Ok(())
        } else {
            Err(Stop::Denied(capability))
        }
    }

    pub fn is_names_only(&self) -> bool {
        self.redactor.is_some()
    }

    /// Counts a call, or says why it may not be made.
    pub fn admit(&mut self, capability: Capability) -> Result<(), Stop> {
        self.holds(capability)?;
        if self.usage.calls >= self.limits.calls {
            return Err(Stop::Calls(self.limits.calls));
        }
        self.usage.calls += 1;
        Ok(())
    }

    /// How many results a call that asks for `limit` gets.
    pub fn capped_limit(limit: u32) -> usize {
        limit.min(MOST_RESULTS) as usize
    }

    pub fn tokens_left(&self) -> u32 {
        self.limits.tokens.saturating_sub(self.usage.input_tokens.saturating_add(self.usage.output_tokens))
    }

    /// The most output that a prompt of this size may ask for.
    pub fn admit_prompt(&self, input_tokens: u32) -> Result<u32, Stop> {
        self.tokens_left()
            .checked_sub(input_tokens)
            .filter(|left| *left > 0)
            .ok_or(Stop::Tokens(self.limits.tokens))
    }

    pub fn record_model_call(&mut self, call: ModelCall) {
        self.usage.input_tokens = self.usage.input_tokens.saturating_add(call.input_tokens);
        self.usage.output_tokens = self.usage.output_tokens.saturating_add(call.output_tokens);
        self.usage.model_calls.push(call);
    }

    /// The evidence that these ids stand for.
    pub fn evidence_by_ids(&self, ids: &[String]) -> Result<Vec<Evidence>, String> {
        let find = |id: &String| {
            self.ledger.evidence(id).cloned().ok_or_else(|| format!("no evidence has the id `{id}`"))
        };
        ids.iter().take(MOST_RESULTS as usize).map(find).collect()
    }

    /// The repository of the evidence from this path that is nearest to the line. Of equals, the one found last.
    pub fn repository_near(&self, path: &str, line: u32) -> Option<String> {
        let distance = |evidence: &&Evidence| {
            evidence.start_line.saturating_sub(line).max(line.saturating_sub(evidence.end_line))
        };
        let from_path = self.ledger.evidence.iter().rev().filter(|evidence| evidence.path == path);
        from_path.min_by_key(distance).map(|evidence| evidence.repository.clone())
    }

    /// Enters search results in the ledger, and returns them as this stage may see them.
    pub fn show_evidence(&mut self, found: Vec<Evidence>) -> Vec<Evidence> {
        let mut shown: Vec<Evidence> = found.into_iter().map(|e| self.ledger.enter_evidence(e)).collect();
        if let Some(redactor) = &mut self.redactor {
            redactor.learn_new_evidence(&self.ledger);
            shown.iter_mut().for_each(|evidence| redactor.evidence(evidence));
        }
        shown
    }

    pub fn show_commits(&mut self, found: Provenance) -> Provenance {
        let mut commits: Vec<_> = found.commits.into_iter().map(|c| self.ledger.enter_commit(c)).collect();
        if let Some(redactor) = &self.redactor {
            commits.iter_mut().for_each(|commit| redactor.commit(commit));
        }
        Provenance { commits, gaps: found.gaps }
    }

    pub fn show_relations(&mut self, mut relations: Relations) -> Relations {
        let found =
            relations.found.iter_mut().map(|relation| std::mem::take(&mut relation.evidence)).collect();
        for (evidence, relation) in self.show_evidence(found).into_iter().zip(&mut relations.found) {
            relation.evidence = evidence;
        }
        if let Some(redactor) = &self.redactor {
            let names =
                relations.found.iter_mut().flat_map(|relation| [&mut relation.name, &mut relation.via]);
            names.for_each(|name| redactor.name(name));
            relations.gaps.iter_mut().for_each(|gap| redactor.source(gap));
        }
        relations
    }

    pub fn show_paths(&self, mut paths: Vec<String>) -> Vec<String> {
        if let Some(redactor) = &self.redactor {
            paths.iter_mut().for_each(|path| redactor.name(path));
        }
        paths
    }

    /// Records that hold only names and paths, as this stage may see them.
    pub fn show_names<T: DeserializeOwned>(&self, mut records: Value) -> Result<T, String> {
        if let Some(redactor) = &self.redactor {
            redactor.json(&mut records);
        }
        serde_json::from_value(records).map_err(|error| format!("the host's reply cannot be read: {error}"))
    }

    pub fn record_achievement(&mut self, name: String, value: f64) -> Result<(), String> {
        if self.usage.achieved.len() >= MOST_ACHIEVEMENTS
            || name.len() > LONGEST_ACHIEVEMENT
            || !value.is_finite()
        {
            return Err(format!(
                "give up to {MOST_ACHIEVEMENTS} finite values, with names of up to {LONGEST_ACHIEVEMENT} bytes"
            ));
        }
        self.usage.achieved.insert(name, value);
        Ok(())
    }

    /// Keeps a look-up for the trace, unless the stage has told of too many.
    pub fn record_look_up(&mut self, tool: &str, target: &str, summary: &str) -> Option<&LookUp> {
        if self.usage.look_ups.len() >= MOST_LOOK_UPS {
            return None;
        }
        let cut = |text: &str| text[..text.floor_char_boundary(LONGEST_LOOK_UP)].to_owned();
        self.usage.look_ups.push(LookUp { tool: cut(tool), target: cut(target), summary: cut(summary) });
        self.usage.look_ups.last()
    }

    /// A model's reply, as this stage may see it.
    pub fn show_reply(&self, mut reply: String) -> String {
        let Some(redactor) = &self.redactor else { return reply };
        if let Ok(mut json) = serde_json::from_str(&reply) {
            redactor.json(&mut json);
            return json.to_string();
        }
        redactor.source(&mut reply);
        reply
    }

    /// Keeps a line for the trace. A flood is cut short and the rest are counted.
    pub fn log(&mut self, level: LogLevel, message: &str) {
        if self.usage.logs.len() < MOST_LOG_LINES {
            let message = message[..message.floor_char_boundary(LONGEST_LOG_LINE)].to_owned();
            self.usage.logs.push(LogLine { level, message });
        } else {
            self.usage.dropped_logs = self.usage.dropped_logs.saturating_add(1);
        }
    }

    /// Keeps what the stage has printed, a line at a time.
    pub fn log_printed(&mut self, level: LogLevel, printed: &[u8]) {
        let text = String::from_utf8_lossy(printed);
        text.lines().filter(|line| !line.trim().is_empty()).for_each(|line| self.log(level, line));
    }

    pub fn usage(&self) -> &Usage {
        &self.usage
    }

    pub fn close(self) -> (Ledger, Usage) {
        (self.ledger, self.usage)
    }
}
