//! Questions about the past, other revisions, forges and reviews.

mod changes;
mod forges;
pub mod mailer;
mod people;
mod review;
mod revisions;
mod why;
