//! The lines whose history is asked for.

/// Lines of evidence, as they are in the work tree.
#[derive(Clone, Debug)]
pub struct Span {
    /// Relative to the history's root, with `/` between the parts.
    pub path: String,
    /// The chunk's qualified name, or empty.
    pub name: String,
    pub start_line: u32,
    pub end_line: u32,
    pub content: String,
}
