//! "How do I add a carrier?": what the docs say, and the nearest precedent with where it is registered and tested.

mod family;
mod precedent;
mod steps;

pub use steps::gather;
