//! What is known of an expression, and of what a name refers to.

use std::rc::Rc;

use crate::facts::Symbol;

/// More alternatives than this tell nothing.
const MAX_ALTERNATIVES: usize = 12;
/// Type arguments that are larger than this in all are forgotten, so that nesting them cannot run away.
const MAX_SIZE: usize = 48;

#[derive(Clone, PartialEq)]
pub enum Value {
    Unknown,
    /// Nothing, which adds no alternative to a choice.
    Null,
    /// A module, type or value from outside the repository, with its type arguments.
    Outside(Rc<str>, Rc<[Value]>),
    Namespace(Rc<str>),
    /// A Python package that has no file of its own.
    Folder(Rc<str>),
    /// A module, a function or a type itself.
    Definition(Symbol, Bindings),
    /// A value of one of the repository's types, with its type arguments.
    Instance(Symbol, Rc<[Value]>),
    /// What a type parameter stands for. With a type or an extension, the receiver inside it.
    Parameter(Symbol),
    Tuple(Rc<[Value]>),
    Either(Rc<[Value]>),
}

/// What some [`Value::Parameter`]s stand for.
pub type Bindings = Rc<[(Symbol, Value)]>;

/// One thing that a name may refer to.
#[derive(Clone)]
pub enum Meaning {
    Symbol(Reference),
    /// What is no symbol of the repository. This is [`Value::Unknown`] if it could be any.
    Value(Value),
    /// A member that this type was not seen to have.
    Missing(Symbol),
}

#[derive(Clone)]
pub struct Reference {
    pub symbol: Symbol,
    pub bindings: Bindings,
    /// The type that it was looked up in, if a subtype's own member may run in its place.
    pub dispatched_on: Option<Symbol>,
    /// Whether it is one of several, of which the map cannot tell which is meant.
    pub is_ambiguous: bool,
}

impl Meaning {
    pub const UNKNOWN: Self = Self::Value(Value::Unknown);

    pub fn of(symbol: Symbol, bindings: Bindings) -> Self {
        Self::Symbol(Reference { symbol, bindings, dispatched_on: None, is_ambiguous: false })
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Symbol(reference) => Some(&reference.symbol),
            _ => None,
        }
    }
}

impl Value {
    pub fn outside(name: &str, contents: impl IntoIterator<Item = Value>) -> Self {
        Self::Outside(name.into(), bounded(contents))
    }

    pub fn instance(of: Symbol, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self::Instance(of, bounded(arguments))
    }

    pub fn tuple(parts: impl IntoIterator<Item = Value>) -> Self {
        Self::Tuple(bounded(parts))
    }

    pub fn definition(symbol: Symbol) -> Self {
        Self::Definition(symbol, Rc::default())
    }

    pub fn either(values: impl IntoIterator<Item = Value>) -> Self {
        let mut all = Vec::new();
        let mut has_null = false;
        for value in values {
            for alternative in value.alternatives() {
                has_null |= *alternative == Self::Null;
                if *alternative != Self::Null && !all.contains(alternative) {
                    all.push(alternative.clone());
                }
            }
            if all.len() > MAX_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        match all.len() {
            0 if has_null => Self::Null,
            0 | 1 => all.pop().unwrap_or(Self::Unknown),
            _ => Self::Either(all.into()),
        }
    }

    pub fn alternatives(&self) -> &[Value] {
        match self {
            Self::Either(alternatives) => alternatives,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn map(&self, change: impl FnMut(&Value) -> Value) -> Self {
        Self::either(self.alternatives().iter().map(change))
    }

    pub fn or_else(self, other: impl FnOnce() -> Value) -> Self {
        if self == Self::Unknown { other() } else { self }
    }

    /// The type arguments, parts or alternatives.
    pub fn contents(&self) -> &[Value] {
        match self {
            Self::Outside(_, all) | Self::Instance(_, all) | Self::Tuple(all) | Self::Either(all) => all,
            _ => &[],
        }
    }

    /// The definition that it is, or is an instance of.
    pub fn symbol(&self) -> Option<&Symbol> {
        match self {
            Self::Definition(symbol, _) | Self::Instance(symbol, _) => Some(symbol),
            _ => None,
        }
    }

    /// Whether nothing of the repository's own can be in it.
    pub fn is_all_outside(&self) -> bool {
        matches!(self, Self::Null | Self::Outside(..) | Self::Tuple(_) | Self::Either(_))
            && self.contents().iter().all(Self::is_all_outside)
    }

    pub fn has_parameters(&self) -> bool {
        matches!(self, Self::Parameter(_)) || self.contents().iter().any(Self::has_parameters)
    }

    pub fn substituted(&self, bindings: &[(Symbol, Value)]) -> Value {
        if bindings.is_empty() {
            return self.clone();
        }
        let contents = || self.contents().iter().map(|content| content.substituted(bindings));
        match self {
            Self::Parameter(parameter) => {
                bindings.iter().find(|(bound, _)| bound == parameter).map_or(self, |(_, value)| value).clone()
            }
            Self::Definition(symbol, own) => {
                let own =
                    own.iter().map(|(parameter, value)| (parameter.clone(), value.substituted(bindings)));
                let all =
                    own.chain(bindings.iter().cloned()).filter(|(_, value)| value.size() < MAX_SIZE / 4);
                Self::Definition(symbol.clone(), all.take(MAX_ALTERNATIVES).collect())
            }
            Self::Outside(name, _) => Self::Outside(name.clone(), bounded(contents())),
            Self::Instance(symbol, _) => Self::instance(symbol.clone(), contents()),
            Self::Tuple(_) => Self::tuple(contents()),
            Self::Either(_) => Self::either(contents()),
            _ => self.clone(),
        }
    }

    /// Binds the parameters in this type to what stands in their places in another.
    pub fn infer(&self, actual: &Value, bindings: &mut Vec<(Symbol, Value)>) {
        match self {
            _ if matches!(actual, Self::Unknown | Self::Null) => {}
            Self::Parameter(parameter) if bindings.iter().all(|(bound, _)| bound != parameter) => {
                bindings.push((parameter.clone(), actual.clone()));
            }
            Self::Either(alternatives) => alternatives.iter().for_each(|it| it.infer(actual, bindings)),
            // `Class<T>` is given the class itself.
            Self::Outside(_, contents)
                if contents.len() == 1
                    && matches!(actual, Self::Definition(it, _) if it.kind().has_members()) =>
            {
                contents[0].infer(actual, bindings);
            }
            _ if self.symbol() == actual.symbol() && !matches!(actual, Self::Either(_)) => {
                for (own, other) in self.contents().iter().zip(actual.contents()) {
                    own.infer(other, bindings);
                }
            }
            _ => {}
        }
    }

    fn size(&self) -> usize {
        let bound = if let Self::Definition(_, bindings) = self { &bindings[..] } else { &[] };
        1 + self.contents().iter().chain(bound.iter().map(|(_, value)| value)).map(Self::size).sum::<usize>()
    }
}

fn bounded(values: impl IntoIterator<Item = Value>) -> Rc<[Value]> {
    let mut size = 0;
    let values = values.into_iter().take(MAX_ALTERNATIVES).map(|value| {
        size += value.size();
        if size > MAX_SIZE { Value::Unknown } else { value }
    });
    values.collect()
}
