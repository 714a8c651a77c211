//! What a table of rules is written with.

pub use tree_sitter::Node;

pub use crate::findings::Use;
pub use crate::grammar::Rule::*;
pub use crate::grammar::Step::*;
pub use crate::grammar::{ByKind, Field, Step, child_of_kind, children};
pub use crate::item::Kind;
pub use crate::walk::{Place, Walk};

pub type Rule = crate::grammar::Rule<crate::walk::Hook>;
pub type Syntax = crate::grammar::Syntax<crate::walk::Hook>;
