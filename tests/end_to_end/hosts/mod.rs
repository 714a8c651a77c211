//! Storage and background work: on one host, and on several that share a PostgreSQL.

mod door;
mod jobs;
mod outages;
mod sharing;
mod takeover;
mod team;
mod upkeep;
