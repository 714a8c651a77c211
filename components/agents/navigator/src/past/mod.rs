//! What the kinds `why`, `change` and `people` share: the code that they are about, its commits, and reasons in prose.

mod changelog;
mod choose;
mod matter;
mod prose;

pub use changelog::{cite_entry, cite_release};
pub use choose::{choose_change, choose_commit, choose_passage, choose_timeline, report_story};
pub use matter::{Matter, followed, ids};
pub use prose::{Quotable, best_passages, gives_reason};
