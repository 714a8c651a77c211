//! One run of the navigator: what it searches for, and the evidence that it has chosen so far.

use inquest_sdk::{Case, CaseFile, Evidence, Findings, Host, Intent, Query, Reading, Selection, words};

/// How many callers or tests are shown when the question does not ask for them.
pub const FEW_USERS: usize = 2;
/// The most results that the host gives for one call.
pub const ALL: u32 = 100;

pub struct Search<'a, H> {
    pub case: &'a CaseFile,
    pub host: &'a H,
    pub intent: Intent,
    /// The question's subject, and the words that the host carried over from earlier in the conversation.
    pub text: String,
    pub findings: Findings,
}

impl<'a, H: Host> Search<'a, H> {
    pub fn new(case: &'a CaseFile, host: &'a H) -> Self {
        let asked = words::terms(&case.question);
        let mut text = Reading::new(&case.question).subject();
        for carried_over in case.keywords.iter().filter(|keyword| !asked.contains(&keyword.term)) {
            text.extend([" ", &carried_over.text]);
        }
        Search { case, host, intent: case.intent(), text, findings: Findings::default() }
    }

    /// Whether the answer is a list of callers or of tests.
    pub fn asks_for_users(&self) -> bool {
        matches!(self.intent, Intent::Callers | Intent::Tests)
    }

    /// Adds evidence to the findings. `subject` is the symbol or the path that it was chosen for, if any.
    pub fn choose<'e>(
        &mut self,
        evidence: impl IntoIterator<Item = &'e Evidence>,
        reason: &str,
        subject: &str,
    ) {
        for Evidence { id, .. } in evidence {
            let selection =
                Selection { id: id.clone(), reason: reason.to_owned(), subject: subject.to_owned() };
            self.findings.selections.push(selection);
        }
    }

    /// Tells the reader what could not be found, or what is left out.
    pub fn note_gap(&mut self, gap: String) {
        self.findings.gaps.push(gap);
    }

    /// Chooses the parts of a file that best match the question, or its start if none does. The path
    /// may lack its leading folders.
    pub fn choose_from_file(&mut self, path: &str, reason: &str, limit: u32) -> Result<(), String> {
        let relative = path.trim().trim_start_matches("./").trim_start_matches('/');
        if relative.is_empty() {
            return Ok(());
        }
        let by_suffix = || self.find_within(&format!("**/{relative}"), relative, 1).pop();
        let Some(start) = self.host.read(relative, 1)?.or_else(by_suffix) else { return Ok(()) };
        let mut found = self.find_within(&start.path, &self.text, limit);
        if found.is_empty() {
            found.push(start);
        }
        self.choose(&found, reason, path);
        Ok(())
    }

    /// A model wrote the path, so it may be no valid pattern. Nothing is found then.
    fn find_within(&self, pattern: &str, text: &str, limit: u32) -> Vec<Evidence> {
        let query =
            Query { text: text.to_owned(), limit, paths: vec![pattern.to_owned()], ..Query::default() };
        self.host.find(&query).unwrap_or_default()
    }
}

pub fn is_test(evidence: &Evidence) -> bool {
    evidence.purpose == "test" || evidence.kind == "test"
}
