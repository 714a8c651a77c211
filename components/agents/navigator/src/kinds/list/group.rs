//! Some lines, definitions or files that belong together.

use crate::topic::Matched;

pub struct Group {
    /// How its members belong together. It is also the name of an input of the model.
    pub sort: &'static str,
    pub repository: String,
    /// What a reader would call it, such as "`Carrier` in shop/post.py".
    pub title: String,
    /// The line that introduces it.
    pub header: Option<Member>,
    pub members: Vec<Member>,
    /// The words of the topic in what stands around it: its comment, its owners and its path.
    pub context: Matched,
    pub is_prose: bool,
    pub is_in_function: bool,
}

#[derive(Clone)]
pub struct Member {
    pub path: String,
    pub line: u32,
    pub name: String,
    /// Its line, or its name if the line has not been read.
    pub text: String,
    pub matched: Matched,
}

impl Group {
    /// Whether something in the code bounds it, so that it can have no other member.
    pub fn is_closed(&self) -> bool {
        matches!(self.sort, "block" | "cases" | "inline" | "implementers" | "folder" | "labels")
    }
}
