//! The record of how a question was answered.

mod changes;
mod outputs;
mod question;
mod stage;
mod summary;

pub use changes::Change;
pub use outputs::{AnalystEvidence, AnalystOutput, Chunk, CriticOutput, NavigatorOutput, SynthesiserOutput};
pub use question::{Heading, Trace};
pub use stage::{Attempt, LogLine, LookUp, ModelCall, StageRecord, Usage};
pub use summary::TraceSummary;
