//! What the map needs from whatever stores a repository.

use inquest_contract::mapping::Facts;

/// A file's place among those of its repository, which are in the order of their paths.
pub type FileId = usize;

/// An error ends the query, and is passed on as it is.
pub trait Source {
    fn file_count(&self) -> usize;
    fn path(&self, file: FileId) -> &str;
    /// As the chunker was told it.
    fn language(&self, file: FileId) -> &str;
    fn is_test(&self, file: FileId) -> bool;
    fn facts(&self, file: FileId) -> Result<Facts, String>;
    /// Asked only of manifests, such as `go.mod` and `package.json`.
    fn text(&self, file: FileId) -> Result<String, String>;
    /// The files that have this among their [`keys`](crate::keys), in order.
    fn files_with(&self, key: &str) -> Result<Vec<FileId>, String>;
}
