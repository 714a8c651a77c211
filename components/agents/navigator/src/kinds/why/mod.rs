//! "Why is tax rounded half up?": the sentence that gives the reason, the code, and the commit that decided it.

mod gather;
mod reasons;

pub use gather::gather;
