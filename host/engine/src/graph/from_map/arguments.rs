//! Reads the arguments of a call, which have been checked against its tool.

use anyhow::Result;
use inquest_corpus::Fault;
use inquest_graph::Object;
use inquest_index::PathPatterns;
use regex::Regex;
use serde_json::Value;

pub(super) struct Arguments<'a>(pub &'a Object);

impl Arguments<'_> {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn texts(&self, name: &str) -> Vec<&str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        Some(self.0.get(name)?.as_u64()? as usize)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn regex(&self, name: &str) -> Result<Option<Regex>> {
        let invalid = |error| Fault::invalid(format!("`{name}` is no valid regex: {error}")).into();
        self.text(name).map(|pattern| Regex::new(pattern).map_err(invalid)).transpose()
    }

    pub fn file_pattern(&self) -> Result<PathPatterns> {
        let patterns = Vec::from_iter(self.text("file_pattern").map(str::to_owned));
        PathPatterns::new(&patterns).map_err(|error| Fault::invalid(error.to_string()).into())
    }
}
