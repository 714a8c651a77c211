//! Opens the engine for a command.

use anyhow::Result;
use inquest_engine::{Engine, Settings};
use inquest_guests::GUESTS;
use inquest_operations::{Caller, Context, Origin};

use crate::flags::ModelFlags;

pub async fn engine(flags: ModelFlags) -> Result<Engine> {
    Engine::open(Settings::load(flags.into())?, &GUESTS).await
}

/// For a command that calls no model.
pub async fn context() -> Result<Context> {
    context_with(ModelFlags::default()).await
}

pub async fn context_with(flags: ModelFlags) -> Result<Context> {
    Ok(Context::new(engine(flags).await?, Caller { origin: Origin::Terminal, may_change: true }))
}
