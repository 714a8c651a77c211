//! What some models need before each text, to tell a question from what is searched.

/// `None` is the model's own, where that is known.
#[derive(Clone, Debug, Default)]
pub struct Prefixes {
    pub query: Option<String>,
    pub document: Option<String>,
}

impl Prefixes {
    /// For a question, and for a chunk.
    pub(super) fn for_model(&self, model: &str) -> (String, String) {
        let is_nomic = model.to_ascii_lowercase().contains("nomic-embed-text");
        let (query, document) = if is_nomic { ("search_query: ", "search_document: ") } else { ("", "") };
        (
            self.query.as_deref().unwrap_or(query).to_owned(),
            self.document.as_deref().unwrap_or(document).to_owned(),
        )
    }
}
