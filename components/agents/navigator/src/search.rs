//! One run of the navigator: what it searches for, and the evidence that it has chosen so far.

use inquest_sdk::map::{Definition, Listing, Request};
use inquest_sdk::{
    CaseFile, Commit, Depth, Evidence, Findings, Host, Query, QuestionKind, Reading, Selection, Span, words,
};

use crate::earlier::Earlier;
use crate::judge::Judge;
use crate::topic::Topic;

/// The most results that the host gives for one call, and the most spans that it reads.
pub const ALL: u32 = 100;
const MOST_SPANS: usize = 300;

pub struct Search<'a, H> {
    pub case: &'a CaseFile,
    pub host: &'a H,
    pub judge: &'a dyn Judge,
    pub depth: Depth,
    pub reading: Reading<'a>,
    /// The kind that it is answered as. That is another than the reading's if nothing was found for that.
    pub kind: QuestionKind,
    /// The question's subject, and the words that the host carried over from earlier in the conversation.
    pub text: String,
    pub topic: Topic,
    /// What the last answer cited, if the question leans on it.
    pub earlier: Earlier,
    pub findings: Findings,
    /// What the ids in the findings stand for. They are kept only for a model that will explore.
    pub chosen_evidence: Vec<Evidence>,
    pub chosen_commits: Vec<Commit>,
}

/// Lines to choose as evidence, and what for.
pub struct Citation {
    pub span: Span,
    pub reason: &'static str,
    pub subject: String,
}

impl Citation {
    pub fn line(repository: &str, path: &str, line: u32, reason: &'static str, subject: &str) -> Self {
        let span = Span {
            repository: repository.to_owned(),
            path: path.to_owned(),
            start_line: line,
            end_line: line,
        };
        Self { span, reason, subject: subject.to_owned() }
    }

    /// The line that introduces a definition.
    pub fn of(repository: &str, definition: &Definition, reason: &'static str) -> Self {
        Self::line(repository, &definition.path, definition.line, reason, &definition.symbol)
    }
}

/// A request of the map for the first page of a list.
pub fn request(query: &str, repository: &str, target: String) -> Request {
    Request {
        query: query.to_owned(),
        target,
        repository: repository.to_owned(),
        limit: ALL,
        ..Request::default()
    }
}

/// How the map is told of just this definition.
pub fn place(definition: &Definition) -> String {
    format!("{}:{}", definition.path, definition.line)
}

impl<'a, H: Host> Search<'a, H> {
    pub fn new(case: &'a CaseFile, host: &'a H, judge: &'a dyn Judge) -> Self {
        let reading = Reading::new(&case.question);
        let asked = words::terms(&case.question);
        let mut text = reading.subject();
        for carried_over in
            case.keywords.iter().filter(|keyword| words::terms(&keyword.text).is_disjoint(&asked))
        {
            text.extend([" ", &carried_over.text]);
        }
        if text.trim().is_empty() {
            text.clone_from(&case.question);
        }
        let earlier =
            if reading.refers_back() { Earlier::of(&case.conversation) } else { Earlier::default() };
        Search {
            case,
            host,
            judge,
            depth: Depth::of(case, host),
            kind: reading.kind(),
            reading,
            topic: Topic::new(case, &text, &format!("{} {}", case.question, earlier.question)),
            text,
            earlier,
            findings: Findings::default(),
            chosen_evidence: Vec::new(),
            chosen_commits: Vec::new(),
        }
    }

    /// Records a measure on which confidence rests.
    pub fn achieved(&self, name: &str, value: impl Into<f64>) {
        self.host.achieved(name, value.into());
    }

    pub fn ask_map(&self, requests: &[Request]) -> Result<Vec<Option<Listing>>, String> {
        if requests.is_empty() { Ok(Vec::new()) } else { self.host.map(requests) }
    }

    pub fn ask_map_once(&self, request: Request) -> Result<Option<Listing>, String> {
        Ok(self.host.map(&[request])?.pop().flatten())
    }

    /// Chooses the lines of each citation, in order.
    pub fn cite(&mut self, citations: Vec<Citation>) -> Result<(), String> {
        for batch in citations.chunks(MOST_SPANS) {
            let spans: Vec<Span> = batch.iter().map(|citation| citation.span.clone()).collect();
            for (citation, evidence) in batch.iter().zip(self.host.lines(&spans)?) {
                self.choose(&evidence, citation.reason, &citation.subject);
            }
        }
        Ok(())
    }

    /// Adds evidence to the findings. `subject` is the symbol or the path that it was chosen for, if any.
    pub fn choose<'e>(
        &mut self,
        evidence: impl IntoIterator<Item = &'e Evidence>,
        reason: &str,
        subject: &str,
    ) {
        for chosen in evidence {
            if self.depth == Depth::Thorough {
                self.chosen_evidence.push(chosen.clone());
            }
            let selection =
                Selection { id: chosen.id.clone(), reason: reason.to_owned(), subject: subject.to_owned() };
            self.findings.selections.push(selection);
        }
    }

    /// Tells the reader what could not be found, or what is left out.
    pub fn note_gap(&mut self, gap: String) {
        self.findings.gaps.push(gap);
    }

    /// Chooses the unread parts of a file that best match the question, or its start if none does. The path
    /// may lack its leading folders.
    pub fn choose_from_file(&mut self, path: &str, reason: &str, limit: u32) -> Result<(), String> {
        let relative = path.trim().trim_start_matches("./").trim_start_matches('/');
        if relative.is_empty() {
            return Ok(());
        }
        let by_suffix = || self.find_within(&format!("**/{relative}"), relative, 1).pop();
        let Some(start) = self.host.read(relative, 1)?.or_else(by_suffix) else { return Ok(()) };
        let is_read = |chunk: &Evidence| self.case.evidence.iter().any(|read| read.id == chunk.id);
        let read_before = self.case.evidence.iter().filter(|read| read.path == start.path).count() as u32;
        let mut found = self.find_within(&start.path, &self.text, limit + read_before);
        found.retain(|chunk| !is_read(chunk));
        found.truncate(limit as usize);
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

/// The map says nothing of what a file is for, so this goes by the names.
pub fn is_of_tests_or_examples(definition: &Definition) -> bool {
    let mut found = definition.kind == "test" || definition.symbol.starts_with("tests.");
    words::words(&definition.path, |word| {
        let names =
            ["test", "tests", "testing", "spec", "example", "examples", "bench", "benches", "benchmarks"];
        found |= names.iter().any(|name| word.text.eq_ignore_ascii_case(name));
    });
    found
}
