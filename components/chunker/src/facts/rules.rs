//! Parses a file of `rules/`, whose README describes the notation.

use tree_sitter::Language;

use super::path::{Path, Vocabulary};

pub struct Rules {
    rules: Vec<Rule>,
    /// For each kind of node, the places in `rules` of those for expressions, and of those for patterns.
    by_kind: Vec<[Vec<usize>; 2]>,
    /// The kinds and fields that the rules name and this grammar lacks.
    #[cfg(test)]
    pub unknown_names: Vec<&'static str>,
}

#[derive(Clone, Copy)]
pub enum Section {
    Expressions,
    Patterns,
}

pub struct Rule {
    /// Paths, each with whether it must lead somewhere or must not.
    pub conditions: Vec<(Path, bool)>,
    pub steps: Vec<Expression>,
}

pub enum Expression {
    Word(&'static str),
    Path(Path),
    Apply(Operation, Vec<Expression>),
}

#[derive(Clone, Copy)]
pub enum Operation {
    /// Makes a term of this form, from a subject and arguments.
    Term(&'static str),
    /// Makes a term of this form, from arguments alone.
    Group(&'static str),
    Call(&'static str),
    /// Reads its argument with names in this role.
    Role(&'static str),
    Name,
    Member,
    Dotted,
    Qualifier,
    Module,
    BuiltIn,
    Typed,
    It,
    Passed,
    Tokens,
    CallsInText,
    Skip,
    Rest,
    Define,
    Block,
    Extend,
    Package,
    Returns,
    Give,
    Inherits,
    Mark,
    Marked,
    Bind,
    Parts,
    Declare,
    DeclareMember,
    Reassign,
}

impl Operation {
    fn named(name: &'static str) -> Option<Self> {
        Some(match name {
            "index" | "element" | "key" | "content" | "awaited" | "entered" => Self::Term(name),
            "self" | "self-type" | "super" | "unknown" | "either" | "tuple" => Self::Group(name),
            "call" | "new" => Self::Call(name),
            "type" | "value" | "import" => Self::Role(name),
            "name" => Self::Name,
            "member" => Self::Member,
            "dotted" => Self::Dotted,
            "qualifier" => Self::Qualifier,
            "module" => Self::Module,
            "built-in" => Self::BuiltIn,
            "typed" => Self::Typed,
            "it" => Self::It,
            "passed" => Self::Passed,
            "tokens" => Self::Tokens,
            "calls-in-text" => Self::CallsInText,
            "skip" => Self::Skip,
            "rest" => Self::Rest,
            "define" => Self::Define,
            "block" => Self::Block,
            "extend" => Self::Extend,
            "package" => Self::Package,
            "returns" => Self::Returns,
            "give" => Self::Give,
            "inherits" => Self::Inherits,
            "mark" => Self::Mark,
            "marked" => Self::Marked,
            "bind" => Self::Bind,
            "parts" => Self::Parts,
            "declare" => Self::Declare,
            "declare-member" => Self::DeclareMember,
            "reassign" => Self::Reassign,
            _ => return None,
        })
    }
}

impl Rules {
    pub fn parse(text: &'static str, language: &Language) -> Result<Self, String> {
        let mut vocabulary = Vocabulary { language, unknown_names: Vec::new() };
        let mut rules = Vec::new();
        let mut by_kind = vec![[Vec::new(), Vec::new()]; language.node_kind_count()];
        let mut section = Section::Expressions;
        for entry in entries(text) {
            if entry.starts_with('[') {
                section = if entry == "[patterns]" { Section::Patterns } else { Section::Expressions };
                continue;
            }
            let malformed = || format!("this rule is malformed: {entry}");
            let (kinds, rule) = parse_rule(entry, &mut vocabulary).ok_or_else(malformed)?;
            for kind in kinds.split_whitespace().filter_map(|name| vocabulary.kind(name)) {
                by_kind.get_mut(usize::from(kind)).ok_or_else(malformed)?[section as usize].push(rules.len());
            }
            rules.push(rule);
        }
        Ok(Self {
            rules,
            by_kind,
            #[cfg(test)]
            unknown_names: vocabulary.unknown_names,
        })
    }

    /// In the order of the file.
    pub fn for_kind(&self, kind: u16, section: Section) -> impl Iterator<Item = &Rule> {
        let places = self.by_kind.get(usize::from(kind)).map_or(&[][..], |both| &both[section as usize]);
        places.iter().map(|&place| &self.rules[place])
    }
}

/// Each line that is not indented, with the indented ones after it, less comments.
fn entries(text: &'static str) -> impl Iterator<Item = &'static str> {
    let mut rest = text;
    let all = std::iter::from_fn(move || {
        let (end, _) = rest.match_indices('\n').find(|(at, _)| !rest[at + 1..].starts_with(' '))?;
        let entry = &rest[..end];
        rest = &rest[end + 1..];
        Some(entry)
    });
    all.filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
}

fn parse_rule(entry: &'static str, vocabulary: &mut Vocabulary) -> Option<(&'static str, Rule)> {
    let (head, mut body) = entry.split_once(" ->")?;
    let (kinds, conditions) = head.split_once(" if ").unwrap_or((head, ""));
    let conditions = conditions.split_whitespace().filter(|word| *word != "and").map(|condition| {
        (Path::parse(condition.trim_start_matches('!'), vocabulary), !condition.starts_with('!'))
    });
    let conditions = conditions.collect();
    let steps = parse_list(&mut body, ';', vocabulary)?;
    body.is_empty().then_some((kinds, Rule { conditions, steps }))
}

fn parse_list(
    text: &mut &'static str,
    separator: char,
    vocabulary: &mut Vocabulary,
) -> Option<Vec<Expression>> {
    let mut list = Vec::new();
    while !text.starts_with(')') {
        list.push(parse_expression(text, vocabulary)?);
        let Some(rest) = text.strip_prefix(separator) else { break };
        *text = rest;
    }
    Some(list)
}

fn parse_expression(text: &mut &'static str, vocabulary: &mut Vocabulary) -> Option<Expression> {
    let (atom, rest) = text.split_at(text.find(['(', ')', ',', ';']).unwrap_or(text.len()));
    let atom = Some(atom.trim()).filter(|atom| !atom.is_empty())?;
    *text = rest;
    if let Some(word) = atom.strip_prefix('"') {
        return Some(Expression::Word(word.strip_suffix('"')?));
    }
    let Some(inside) = rest.strip_prefix('(') else {
        return Some(Expression::Path(Path::parse(atom, vocabulary)));
    };
    *text = inside;
    let arguments = parse_list(text, ',', vocabulary)?;
    *text = text.strip_prefix(')')?;
    Some(Expression::Apply(Operation::named(atom)?, arguments))
}
