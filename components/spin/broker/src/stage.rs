//! The stage that is running, from the edge's `open` to its `close`.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use inquest_pipeline::capability::Gate;
use inquest_pipeline::edge::{Briefing, Debriefing, LeasedSnapshots};
use inquest_pipeline::types::LogLevel;
use inquest_pipeline::{Broker, Ledger, Stop};
use inquest_spin::{Http, clock};
use serde_json::json;

use crate::bindings::Exported;
use crate::bindings::exports::inquest::edge::control;
use crate::services::{Question, Remote};

/// A trap would lose its record, so a stopped agent is refused and left to return. One that is
/// still calling after this many refusals is not going to.
const MOST_REFUSALS: u32 = 10_000;

thread_local! {
    static QUESTION: RefCell<(Arc<Question>, Ledger)> = RefCell::default();
    static STAGE: RefCell<Option<Stage>> = const { RefCell::new(None) };
}

pub struct Stage {
    pub gate: Gate,
    pub deadline: u64,
    /// Standard output and standard error, since they were last moved to the log.
    pub printed: [Vec<u8>; 2],
    seconds: u32,
    question: Arc<Question>,
    stopped: Option<String>,
    refusals: u32,
}

impl Stage {
    /// `None` between stages, as when a plugin is being instantiated.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        STAGE.with_borrow_mut(|stage| stage.as_mut().map(work))
    }

    /// Makes a call for the agent, or says why its stage is over.
    pub fn call<T>(call: impl AsyncFnOnce(&mut Gate) -> Result<T, Stop>) -> Result<T, String> {
        let serve = |stage: &mut Self| {
            stage.check_running()?;
            let outcome = call(&mut stage.gate).now_or_never().expect("every call blocks");
            outcome.map_err(|stop| stage.stopped.insert(stop.to_string()).clone())
        };
        Self::with(serve).unwrap_or_else(|| Err("no stage is running".to_owned()))
    }

    /// Fails with the reason once the stage has been stopped.
    pub fn check_running(&mut self) -> Result<(), String> {
        let Some(reason) = self.stopped() else { return Ok(()) };
        self.refusals += 1;
        assert!(self.refusals < MOST_REFUSALS, "an agent would not stop");
        Err(reason)
    }

    pub fn log_printed(&mut self) {
        for (level, printed) in [LogLevel::Info, LogLevel::Warn].into_iter().zip(&mut self.printed) {
            self.gate.broker.log_printed(level, &std::mem::take(printed));
        }
    }

    fn stopped(&mut self) -> Option<String> {
        if self.stopped.is_none() && clock::now() >= self.deadline {
            self.stopped = Some(Stop::Time(self.seconds).to_string());
        }
        self.stopped.clone().or_else(|| Some(self.question.host_reports().failure.as_ref()?.message.clone()))
    }
}

impl control::Guest for Exported {
    fn begin(pin: String) {
        let pin: LeasedSnapshots = serde_json::from_str(&pin).expect("the edge sends a pin");
        QUESTION.set((Arc::new(Question::new(pin)), Ledger::default()));
    }

    fn resume(ledger: String) {
        let ledger = serde_json::from_str(&ledger).expect("the edge sends a ledger");
        QUESTION.with_borrow_mut(|(_, current)| *current = ledger);
    }

    fn open(briefing: String) {
        let Briefing { permit, model } = serde_json::from_str(&briefing).expect("the edge sends a briefing");
        let (question, ledger) = QUESTION.take();
        let seconds = permit.seconds();
        let deadline = clock::after(Duration::from_secs(seconds.into()));
        let services = Arc::new(Remote::new(question.clone(), model.as_ref(), Http { deadline }));
        let gate = Gate { broker: Broker::new(permit, ledger), services };
        let printed = Default::default();
        STAGE.set(Some(Stage { gate, deadline, printed, seconds, question, stopped: None, refusals: 0 }));
    }

    fn close() -> String {
        let mut stage = STAGE.take().expect("the edge closes what it opened");
        stage.log_printed();
        let stopped = stage.stopped();
        let host_reports = std::mem::take(&mut *stage.question.host_reports());
        let failure = host_reports.failure.map(|refusal| (refusal.status, refusal.message));
        let (ledger, usage) = stage.gate.broker.close();
        let debriefing = Debriefing { ledger, usage, stopped, failure, warnings: host_reports.warnings };
        let json = json!(debriefing).to_string();
        QUESTION.set((stage.question, debriefing.ledger));
        json
    }
}
