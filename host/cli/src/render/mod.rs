//! Turns results into text for people.

pub mod answer;
pub mod commits;
pub mod hits;
pub mod map;
pub mod markdown;
pub mod prose;
pub mod reply;
pub mod report;
pub mod review;
pub mod rows;
pub mod source;
pub mod trace;
