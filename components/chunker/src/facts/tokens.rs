//! Finds the uses of names in macros and markup, which grammars leave as a row of tokens or as plain text.

use inquest_contract::mapping::TermId;

use super::names::is_in_name;
use super::tree::{NodeId, Tree};
use super::writer::Writer;

/// Follows chains such as `a::b(c).d()` through a row of tokens, one token at a time.
#[derive(Default)]
pub struct Chain<'a> {
    /// What the tokens since the last operator stand for.
    value: Option<TermId>,
    previous: &'a str,
    /// Inside the brackets of `f::<A, B>`: how many are open, and `f`.
    type_arguments: Option<(usize, Option<TermId>)>,
}

impl<'a> Chain<'a> {
    /// Brackets are one token, and the caller reads what is inside them.
    pub fn push(&mut self, token: NodeId, tree: &Tree<'a>, writer: &mut Writer<'a>) {
        let text = tree.text(token);
        let previous = std::mem::replace(&mut self.previous, text);
        let is_named = tree.nodes[token].is_named;
        match (text, self.type_arguments) {
            ("<", None) if previous == "::" => self.type_arguments = Some((1, self.value)),
            ("<", Some((open, generic))) => self.type_arguments = Some((open + 1, generic)),
            (">" | ">>", Some((open, generic))) if open <= text.len() => {
                (self.type_arguments, self.value) = (None, generic);
                return;
            }
            (">" | ">>", Some((open, generic))) => self.type_arguments = Some((open - text.len(), generic)),
            _ => {}
        }
        self.value = match (text, self.value) {
            ("." | "!", value) => value,
            ("::", Some(value)) => {
                writer.set_role(value, "type");
                Some(value)
            }
            ("?", Some(value)) => Some(writer.add_term("content", Some(value), Vec::new())),
            ("await", Some(value)) => Some(writer.add_term("awaited", Some(value), Vec::new())),
            ("self" | "Self", _) => Some(writer.add_term("self", None, Vec::new())),
            ("crate" | "$crate", _) => Some(writer.add_named("module", None, "crate")),
            ("super", _) => Some(writer.add_named("module", None, "super")),
            (_, Some(callee))
                if is_named && (text.starts_with('(') || previous == "!" && text.starts_with(['[', '{'])) =>
            {
                writer.set_role(callee, "call");
                let arguments = (text != "()").then(|| writer.unknown());
                Some(writer.add_term("call", Some(callee), arguments.into_iter().collect()))
            }
            (_, value)
                if is_name(text) && (is_named || matches!(previous, "." | "::")) && previous != "fn" =>
            {
                let subject =
                    matches!(previous, "." | "::").then(|| value.unwrap_or_else(|| writer.unknown()));
                Some(writer.add_use(subject, text, "value", tree.line(token)))
            }
            _ => None,
        };
    }
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_') && text.chars().all(is_in_name)
}

/// Records each name outside quotes that comes just before a parenthesis as a call.
pub fn calls_in_text<'a>(text: &'a str, first_line: u32, writer: &mut Writer<'a>) {
    for (line, row) in (first_line..).zip(text.lines()) {
        let unquoted = row.split('"').step_by(2);
        for before in
            unquoted.flat_map(|code| code.split_inclusive('(')).filter_map(|it| it.strip_suffix('('))
        {
            let (rest, name) = before.split_at(before.trim_end_matches(is_in_name).len());
            if is_name(name) {
                let subject = (rest.ends_with('.') || rest.ends_with("->")).then(|| writer.unknown());
                writer.add_use(subject, name, "call", line);
            }
        }
    }
}

/// Records the names in a line of a component's markup that its script declares, and whatever else is called.
pub fn uses_in_markup<'a>(row: &'a str, line: u32, writer: &mut Writer<'a>) {
    let mut previous = "";
    for piece in row.split_inclusive(|character| !is_in_name(character)) {
        let name = piece.trim_end_matches(|character| !is_in_name(character));
        let is_called = piece.ends_with('(') || previous == "<" && name.starts_with(char::is_uppercase);
        let is_in_expression =
            previous.ends_with(['"', '{', '(', '!']) || previous == " " && row.contains('{');
        if is_name(name) && (is_called || is_in_expression) {
            let is_declared = !previous.ends_with('.') && writer.find(name).is_some();
            if is_declared || is_called {
                let subject = (!is_declared).then(|| writer.unknown());
                writer.add_use(subject, name, if is_called { "call" } else { "value" }, line);
            }
        }
        previous = piece;
    }
}
