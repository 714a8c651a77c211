//! One file for each group of routes, and the router that joins them.

mod about;
mod ask;
mod drawing;
mod evidence;
mod explore;
mod history;
mod jobs;
mod mcp;
mod page;
mod repositories;
mod router;
mod search;
mod traces;

pub(crate) use router::router;
