//! What an operation is, and who is calling it.

use std::sync::Arc;

use anyhow::Result;
use inquest_engine::{Engine, Events, Fault, FaultKind, Lane, Origin, PresetSource, Slot, silence};

use crate::sources::Sources;

pub trait Operation: Send {
    type Output;
    const NEEDS: Permission;

    /// Front ends go through [`Context::call`], which checks the permission first. Dropping the future cancels
    /// the work. An error with no [`Fault`] in it counts as an internal one.
    fn run(self, context: &Context) -> impl Future<Output = Result<Self::Output>> + Send;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Permission {
    /// Every caller has it. It covers asking, searching, and reading source and past questions.
    Read,
    Change,
    /// Only the user's own commands have it, since the operation takes any path on this machine.
    Terminal,
}

#[derive(Clone, Copy)]
pub struct Caller {
    pub origin: Origin,
    pub may_change: bool,
}

/// What a server lets its callers do at once, and index.
pub struct ServerLimits {
    /// For work that waits on a model, on git or on the graph's program.
    pub questions: Lane,
    /// For work that only reads an index, so that slow models do not hold it up.
    pub lookups: Lane,
    pub sources: Sources,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Context {
    pub engine: Engine,
    pub caller: Caller,
    pub(crate) events: Events,
    /// In place of the usual default, and the source of the graph's settings.
    pub(crate) preset: Option<Arc<PresetSource>>,
    pub(crate) limits: Option<Arc<ServerLimits>>,
}

impl Context {
    pub fn new(engine: Engine, caller: Caller) -> Self {
        Self { engine, caller, events: silence(), preset: None, limits: None }
    }

    pub fn with_limits(self, limits: Arc<ServerLimits>) -> Self {
        Self { limits: Some(limits), ..self }
    }

    pub fn with_default_preset(self, preset: PresetSource) -> Self {
        Self { preset: Some(Arc::new(preset)), ..self }
    }

    /// Tells `listener` of progress, as well as those who listen already.
    pub fn with_listener(&self, listener: Events) -> Self {
        let earlier = self.events.clone();
        let events: Events = Arc::new(move |event| {
            earlier(event);
            listener(event);
        });
        Self { events, ..self.clone() }
    }

    pub async fn call<O: Operation>(&self, request: O) -> Result<O::Output, Fault> {
        self.ensure_permitted(O::NEEDS)?;
        Ok(request.run(self).await?)
    }

    pub fn ensure_permitted(&self, permission: Permission) -> Result<(), Fault> {
        let refusal = match permission {
            Permission::Change if !self.caller.may_change => {
                "this token can only ask; a change needs the server's INQUEST_TOKEN"
            }
            Permission::Terminal if self.caller.origin != Origin::Terminal => {
                "only a command can do this; run `inquest` on the machine itself"
            }
            _ => return Ok(()),
        };
        Err(Fault::new(FaultKind::Forbidden, refusal))
    }

    /// Take it once the repositories are open, so that waiting for a slow one takes no slot from the others.
    pub(crate) async fn question_slot(&self) -> Result<Option<Slot>, Fault> {
        let Some(limits) = &self.limits else { return Ok(None) };
        limits.questions.enter().await.map(Some)
    }

    /// The same, in the lane for short work.
    pub(crate) async fn lookup_slot(&self) -> Result<Option<Slot>, Fault> {
        let Some(limits) = &self.limits else { return Ok(None) };
        limits.lookups.enter().await.map(Some)
    }
}
