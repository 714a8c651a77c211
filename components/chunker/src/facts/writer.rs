//! Collects a file's symbols and terms, and knows which scope they go in.

use inquest_contract::mapping::{Facts, Label, Symbol, SymbolId, Term, TermId, Word};
use rustc_hash::FxHashMap;

use crate::lines::clip;

const MAX_WORD_BYTES: usize = 200;
const TYPES: [&str; 6] = ["class", "struct", "enum", "interface", "trait", "extension"];
const CODE: [&str; 4] = ["function", "constructor", "test", "macro"];

pub struct Writer<'a> {
    pub facts: Facts,
    /// The symbol that new symbols and terms are inside.
    pub scope: SymbolId,
    words: FxHashMap<&'a str, Word>,
    /// The latest symbol of each name in each scope.
    bound: FxHashMap<(SymbolId, Word), SymbolId>,
    /// Terms that are the same wherever they stand, by form and name.
    shared: FxHashMap<(Word, Word), TermId>,
}

impl<'a> Writer<'a> {
    pub fn new(end_line: u32) -> Self {
        let mut writer = Self {
            facts: Facts::default(),
            scope: 0,
            words: FxHashMap::default(),
            bound: FxHashMap::default(),
            shared: FxHashMap::default(),
        };
        writer.word("");
        writer.add_symbol("file", "", 0, (1, end_line));
        writer
    }

    pub fn word(&mut self, text: &'a str) -> Word {
        let words = &mut self.facts.words;
        *self.words.entry(text).or_insert_with(|| {
            words.push(clip(text, MAX_WORD_BYTES).to_owned());
            words.len() as Word - 1
        })
    }

    pub fn text(&self, word: Word) -> &str {
        &self.facts.words[word as usize]
    }

    pub fn symbol(&mut self, id: SymbolId) -> &mut Symbol {
        &mut self.facts.symbols[id as usize]
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.facts.terms[id as usize]
    }

    pub fn form(&self, id: TermId) -> &str {
        self.text(self.term(id).form)
    }

    pub fn kind(&self, id: SymbolId) -> &str {
        self.text(self.facts.symbols[id as usize].kind)
    }

    pub fn add_symbol(
        &mut self,
        kind: &'a str,
        name: &'a str,
        parent: SymbolId,
        lines: (u32, u32),
    ) -> SymbolId {
        let symbol = Symbol {
            name: self.word(name),
            kind: self.word(kind),
            parent,
            line: lines.0,
            end_line: lines.1.max(lines.0),
            visible_from: self.facts.terms.len() as TermId,
            values: Vec::new(),
            bases: Vec::new(),
            marks: Vec::new(),
        };
        let id = self.facts.symbols.len() as SymbolId;
        self.bound.insert((parent, symbol.name), id);
        self.facts.symbols.push(symbol);
        id
    }

    pub fn add_term(&mut self, form: &'a str, subject: Option<TermId>, arguments: Vec<TermId>) -> TermId {
        let form = self.word(form);
        self.facts.terms.push(Term {
            form,
            name: 0,
            role: 0,
            line: 0,
            scope: self.scope,
            subject,
            arguments,
        });
        self.facts.terms.len() as TermId - 1
    }

    /// A term that has a name, but is no use of it.
    pub fn add_named(&mut self, form: &'a str, subject: Option<TermId>, name: &'a str) -> TermId {
        let id = self.add_term(form, subject, Vec::new());
        self.facts.terms[id as usize].name = self.word(name);
        id
    }

    /// A use of a name: of a member of the subject if there is one, and otherwise of what is in scope.
    pub fn add_use(&mut self, subject: Option<TermId>, name: &'a str, role: &'a str, line: u32) -> TermId {
        let id = self.add_named(if subject.is_some() { "member" } else { "name" }, subject, name);
        self.facts.terms[id as usize].role = self.word(role);
        self.facts.terms[id as usize].line = line;
        id
    }

    pub fn add_numbered(&mut self, form: &'a str, subject: TermId, number: usize) -> TermId {
        match ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"].get(number) {
            Some(number) => self.add_named(form, Some(subject), number),
            None => self.unknown(),
        }
    }

    pub fn add_label(&mut self, [kind, role, text]: [&'a str; 3], line: u32, terms: Vec<TermId>) {
        let (kind, role, text) = (self.word(kind), self.word(role), self.word(text));
        self.facts.labels.push(Label { kind, text, role, line, scope: self.scope, terms });
    }

    pub fn shared_term(&mut self, form: &'a str, name: &'a str) -> TermId {
        let key = (self.word(form), self.word(name));
        if let Some(&id) = self.shared.get(&key) {
            return id;
        }
        let id = self.add_named(form, None, name);
        self.shared.insert(key, id);
        id
    }

    pub fn unknown(&mut self) -> TermId {
        self.shared_term("unknown", "")
    }

    /// Gives a role to the last name of a term: to `b` in `a.b<C>`.
    pub fn set_role(&mut self, mut id: TermId, role: &'a str) {
        if let ("index", Some(subject)) = (self.form(id), self.term(id).subject) {
            // In `handlers[0]()` it is not `handlers` that is called.
            let is_type = |&argument: &TermId| self.text(self.term(argument).role) != "value";
            if role == "call"
                && (self.term(id).arguments.is_empty() || !self.term(id).arguments.iter().all(is_type))
            {
                return;
            }
            id = subject;
        }
        if matches!(self.form(id), "name" | "member") {
            self.facts.terms[id as usize].role = self.word(role);
        }
    }

    fn scopes(&self) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(Some(self.scope), |&id| {
            (id != 0).then(|| self.facts.symbols[id as usize].parent)
        })
    }

    pub fn enclosing_type(&self) -> Option<SymbolId> {
        self.scopes().find(|&id| TYPES.contains(&self.kind(id)))
    }

    pub fn enclosing_function(&self) -> Option<SymbolId> {
        self.scopes().find(|&id| CODE.contains(&self.kind(id)))
    }

    /// The nearest symbol of this name that has been declared so far.
    pub fn find(&mut self, name: &'a str) -> Option<SymbolId> {
        let name = self.word(name);
        self.scopes().find_map(|scope| self.bound.get(&(scope, name)).copied())
    }

    /// If a value is a function, class or object with no name that was written in this scope, gives it one.
    pub fn name_anonymous(&mut self, value: TermId, name: &'a str, line: u32) -> Option<SymbolId> {
        let (definition, declared_type) = match self.form(value) {
            "typed" => (*self.term(value).arguments.first()?, self.term(value).subject),
            _ => (value, None),
        };
        let id = (self.form(definition) == "definition").then(|| self.term(definition).scope)?;
        let (scope, name) = (self.scope, self.word(name));
        let symbol = Some(self.symbol(id)).filter(|symbol| symbol.name == 0 && symbol.parent == scope)?;
        symbol.name = name;
        symbol.line = line.min(symbol.line);
        symbol.bases.extend(declared_type);
        self.bound.insert((scope, name), id);
        Some(id)
    }
}
