//! Checks that a preset's stages, in their order, can produce an answer.

use serde::Deserialize;
use toml::Spanned;

use super::refusal::Source;
use super::{Loop, Refusal, Role, Stage};
use crate::spelling::suggest;

const MOST_STAGES: usize = 16;
const MOST_ROUNDS: u32 = 3;

/// A preset's `[loop]`, as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LoopTable {
    after: Spanned<String>,
    stages: Spanned<Vec<String>>,
    times: Option<Spanned<u32>>,
}

pub(super) fn check(stages: &[Stage]) -> Result<(), Refusal> {
    for (place, stage) in stages.iter().enumerate() {
        if let Some(reason) = fault(stage, &stages[..place]) {
            return Err(Refusal { line: stage.line, reason });
        }
    }
    if !stages.iter().any(|stage| stage.role == Role::Analyst) {
        let reason = "nothing here makes claims; a preset needs a [[stage]] with a navigator, then one with an analyst";
        return Err(Refusal { line: stages.last().map_or(1, |stage| stage.line), reason: reason.to_owned() });
    }
    Ok(())
}

fn fault(stage: &Stage, earlier: &[Stage]) -> Option<String> {
    let Stage { name, role, .. } = stage;
    let needs = match role {
        Role::Navigator => None,
        Role::Analyst | Role::Critic => Some((Role::Navigator, "evidence")),
        Role::Verifier | Role::Synthesiser => Some((Role::Analyst, "claims")),
    };
    // Traces report latency under these names.
    let reserved =
        name == "total" || Role::BUILT_IN.iter().any(|other| other != role && other.to_string() == *name);
    if earlier.len() == MOST_STAGES {
        Some(format!("a preset has at most {MOST_STAGES} stages"))
    } else if name.trim().is_empty() || reserved {
        Some(format!("a {role} stage cannot be called `{name}`; give it another `name`"))
    } else if earlier.iter().any(|other| other.name == *name) {
        Some(format!("two stages are called `{name}`; give this one a `name` of its own"))
    } else {
        let (source, what) = needs.filter(|(source, _)| earlier.iter().all(|other| other.role != *source))?;
        Some(format!("stage `{name}` would have no {what} to work on; put the {source} before it"))
    }
}

pub(super) fn check_loop(table: &LoopTable, stages: &[Stage], source: Source<'_>) -> Result<Loop, Refusal> {
    let place = |name: &String| {
        stages.iter().position(|stage| stage.name == *name).ok_or_else(|| {
            format!(
                "no stage is called `{name}`. {}",
                suggest(name, stages.iter().map(|stage| stage.name.as_str()))
            )
        })
    };
    let after = place(table.after.get_ref()).or_else(|reason| source.refuse(&table.after, reason))?;
    if stages[..=after].iter().all(|stage| stage.role != Role::Critic) {
        return source
            .refuse(&table.after, "the loop fetches a critic's missing files, so it must come after one");
    }
    let again: Result<Vec<usize>, String> = table.stages.get_ref().iter().map(place).collect();
    let again = again.or_else(|reason| source.refuse(&table.stages, reason))?;
    if again.iter().any(|&place| place > after) || !again.is_sorted_by(|a, b| a < b) {
        return source
            .refuse(&table.stages, "the loop can only repeat stages that have run, once each and in order");
    }
    if again.first().is_none_or(|&first| stages[first].role != Role::Navigator) {
        return source
            .refuse(&table.stages, "the loop must start with a navigator, which fetches the missing files");
    }
    match &table.times {
        Some(times) if !(1..=MOST_ROUNDS).contains(times.get_ref()) => {
            source.refuse(times, format!("`times` must be from 1 to {MOST_ROUNDS}"))
        }
        times => Ok(Loop { after, stages: again, times: times.as_ref().map_or(1, |times| *times.get_ref()) }),
    }
}
