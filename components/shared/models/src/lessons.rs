//! What calls to a model have shown about it, so that later calls need not find it out again.

use crate::shape::Shape;

#[derive(Debug, Default)]
pub(crate) struct Lessons {
    /// Whether its reasoning has used up an output cap.
    pub reasons_at_length: bool,
    /// The shape of the last request with tools that worked.
    pub shape_for_tools: Option<Shape>,
    /// Its whole context, once the server has been asked.
    pub whole_context: Option<u32>,
}
