//! Says how common each word of a question is in the repository.

use inquest_contract::types::Keyword;
use inquest_question::Reading;

use super::matches::rarity;
use super::mending::mended_concepts;
use super::places::missing_paths;
use crate::store::schema::Field;
use crate::{Error, Snapshot};

impl Snapshot {
    /// The words of a question that search looks for, each with its rarity and the number of files
    /// that have it in their text or their path. A word that the repository has only in another
    /// spelling, or that is mistyped, gets the term that it has, and a vague word that it lacks is left out. So are the
    /// absent words of a pasted trace. A path that names no file is one absent word.
    pub fn survey(&self, question: &str) -> Result<Vec<Keyword>, Error> {
        let reading = Reading::new(question);
        let pasted = reading.has_pasted_text();
        let missing = missing_paths(self, &reading);
        let absent = |path: &String| Keyword {
            text: path.clone(),
            term: path.clone(),
            weight: rarity(0, self.files().len()).into(),
            files: 0,
        };
        let mut keywords: Vec<Keyword> = missing.iter().take(3).map(absent).collect();
        let rest = missing.iter().fold(question.to_owned(), |rest, path| rest.replace(path, " "));
        let concepts = mended_concepts(self, Reading::new(&rest).search_terms())?;
        for concept in concepts.iter().filter(|concept| !concept.joined) {
            let mut term = concept.term.as_str();
            let mut files = 0;
            for (spelling, _) in concept.terms() {
                files = self.files_with(spelling)?;
                if files > 0 {
                    term = spelling;
                    break;
                }
            }
            if files > 0 || !(pasted || concept.may_be_unwritten()) {
                let weight = (concept.emphasis * rarity(files, self.files().len())).into();
                keywords.push(Keyword {
                    text: concept.text.clone(),
                    term: term.to_owned(),
                    weight,
                    files: files as u32,
                });
            }
        }
        Ok(keywords)
    }

    fn files_with(&self, term: &str) -> Result<usize, Error> {
        let mut files = Vec::new();
        for field in [Field::Body, Field::Stem, Field::Folder] {
            self.postings(field, term, |chunk, _| files.push(self.file_of(chunk)))?;
        }
        files.sort_unstable();
        files.dedup();
        Ok(files.len())
    }
}
