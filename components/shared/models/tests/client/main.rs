//! The model client against a scripted transport, which opens no socket and never really waits.

mod replies;
mod script;
mod secrets;
mod settings;
mod waiting;
