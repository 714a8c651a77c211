//! Finds what code names by a string: environment variables, settings, templates and commands.

use std::rc::Rc;

use inquest_contract::mapping;

use super::link::definition;
use crate::facts::{File, Form, Symbol, Term, key};
use crate::files::Files;
use crate::reply::{Definition, Edge};

pub struct Label {
    pub file: Rc<File>,
    place: usize,
}

impl Label {
    fn facts(&self) -> &mapping::Label {
        &self.file.facts.labels[self.place]
    }

    pub fn kind(&self) -> &str {
        self.file.word(self.facts().kind)
    }

    pub fn text(&self) -> &str {
        self.file.word(self.facts().text)
    }

    pub fn role(&self) -> &str {
        self.file.word(self.facts().role)
    }

    pub fn scope(&self) -> Symbol {
        self.file.symbol(self.facts().scope)
    }

    pub fn term(&self, place: usize) -> Option<Term> {
        self.facts().terms.get(place).map(|&id| self.file.term(id))
    }

    /// The definition that it decorates, or else the one that holds it.
    pub fn holder(&self) -> Option<Symbol> {
        let decorated = self.term(1).filter(|term| term.form() == Form::Definition);
        decorated.map_or_else(|| self.scope(), |term| term.scope()).outwards().find(Symbol::is_listed)
    }

    /// An edge from a definition to what this names, under the name that is shown for it.
    pub fn edge(&self, from: Option<Symbol>, shown: String) -> Edge {
        let (file_path, line) = (self.file.path.clone(), self.facts().line);
        let to = Definition {
            symbol: shown,
            kind: self.kind().to_owned(),
            file_path: file_path.clone(),
            line,
            end_line: line,
        };
        let role = if self.role() == "read" { "read" } else { "define" }.to_owned();
        Edge { file_path, line, role, from: from.as_ref().map(definition), to, through: None, distance: 1 }
    }

    pub fn plain_edge(&self) -> Edge {
        self.edge(self.holder(), self.text().to_owned())
    }
}

pub fn of_kind(files: &Files, kind: &str) -> Vec<Label> {
    in_files(files, key::label(kind)).filter(|label| label.kind() == kind).collect()
}

/// Those that have just this text, and those that name a template at this path.
pub fn named(files: &Files, text: &str) -> Vec<Label> {
    let is_plain = |label: &Label| {
        label.text() == text && !matches!(label.kind(), "route" | "mount" | "prefix" | "template")
    };
    let mut labels: Vec<_> = in_files(files, key::label_text(text)).filter(is_plain).collect();
    if text.contains(['.', '/']) {
        labels.extend(
            of_kind(files, "template").into_iter().filter(|label| names_template(label.text(), text)),
        );
    }
    labels
}

/// A template is named from some folder above it, often with no ending, and sometimes with dots for slashes.
fn names_template(name: &str, path: &str) -> bool {
    let path = format!("/{path}");
    let without_endings =
        path.rfind('/').and_then(|at| Some(&path[..at + path[at..].find('.')?])).unwrap_or(&path);
    let name = format!("/{}", name.trim_start_matches(['.', '/']));
    path.ends_with(&name) || name.ends_with(&path) || without_endings.ends_with(&name.replace('.', "/"))
}

fn in_files(files: &Files, key: String) -> impl Iterator<Item = Label> {
    let all =
        |file: Rc<File>| (0..file.facts.labels.len()).map(move |place| Label { file: file.clone(), place });
    files.with(key).into_iter().flat_map(all)
}
