//! Chooses among functions of one name by the arguments of a call.

use super::state::Resolver;
use super::value::{Meaning, Value};
use crate::facts::{Kind, Role, Symbol, Term};

/// The types from outside that are known to be neither each other nor any type of the repository.
const PLAIN_TYPES: [&[&str]; 3] = [
    &["String", "string", "str"],
    &["boolean", "Boolean", "bool"],
    &["int", "Int", "Integer", "long", "Long", "short", "byte", "char", "float", "double", "Double", "Float"],
];

impl Resolver<'_> {
    pub(super) fn choose_overloads(&self, meanings: Vec<Meaning>, callee: &Term) -> Vec<Meaning> {
        let symbols = meanings.iter().filter_map(Meaning::symbol);
        let functions = symbols.filter(|symbol| is_overload(symbol) && !symbol.has_mark("prototype"));
        if functions.count() < 2
            || !callee.file.dialect.has_overloads
            || matches!(callee.role(), Role::Import)
        {
            return meanings;
        }
        self.choose_for_call(meanings, callee.call().as_ref())
    }

    pub fn choose_for_call(&self, meanings: Vec<Meaning>, call: Option<&Term>) -> Vec<Meaning> {
        let fit = |meaning: &Meaning| match (meaning.symbol(), call) {
            (Some(function), Some(call)) if is_overload(function) => self.fit_of_call(function, call),
            (Some(function), None) if is_overload(function) => Some(0),
            _ => None,
        };
        let fits: Vec<_> = meanings.iter().map(fit).collect();
        let best = fits.iter().max().copied().flatten();
        let mut kept: Vec<Meaning> = Vec::new();
        // A definition stays with its prototype, which alone says what is optional.
        let arity = |meaning: &Meaning| meaning.symbol().map(|function| function.parameters().len());
        let fitting = meanings.iter().zip(&fits).filter(|(_, fit)| **fit == best).map(|(meaning, _)| meaning);
        let is_prototype = |meaning: &&Meaning| meaning.symbol().is_some_and(|it| it.has_mark("prototype"));
        let announced: Vec<_> = fitting.filter(is_prototype).map(arity).collect();
        let stays = |(meaning, fit): &(Meaning, Option<u32>)| {
            let is_unfit_definition = fit.is_none() && !is_prototype(&meaning);
            *fit == best
                || !meaning.symbol().is_some_and(is_overload)
                || is_unfit_definition && announced.contains(&arity(meaning))
        };
        for (meaning, _) in meanings.into_iter().zip(fits).filter(stays) {
            // What is found later in the same search, with as many parameters, is overridden.
            let overrides = |earlier: &Meaning| match (earlier, &meaning) {
                (Meaning::Symbol(a), Meaning::Symbol(b)) => {
                    a.dispatched_on == b.dispatched_on
                        && a.symbol.owner().map(|it| it.shown_name())
                            != b.symbol.owner().map(|it| it.shown_name())
                        && a.symbol.parameters().len() == b.symbol.parameters().len()
                        && !a.symbol.has_mark("extension")
                }
                _ => false,
            };
            if !kept.iter().take(64).any(overrides) {
                kept.push(meaning);
            }
        }
        let lookups: Vec<_> = kept
            .iter()
            .filter_map(|meaning| match meaning {
                Meaning::Symbol(it) if is_overload(&it.symbol) && !it.symbol.has_mark("prototype") => {
                    Some(it.dispatched_on.clone())
                }
                _ => None,
            })
            .collect();
        for meaning in &mut kept {
            if let Meaning::Symbol(reference) = meaning {
                reference.is_ambiguous |=
                    lookups.iter().filter(|on| **on == reference.dispatched_on).nth(1).is_some();
            }
        }
        kept
    }

    /// How well a call's arguments suit a function, or nothing if they cannot be meant for it.
    fn fit_of_call(&self, function: &Symbol, call: &Term) -> Option<u32> {
        let parameters = function.parameters();
        let is_open = parameters.last().is_some_and(|last| last.has_mark("rest"));
        let required =
            parameters.iter().filter(|it| !it.has_mark("optional") && !it.has_mark("rest")).count();
        let given = call.arguments().count();
        if given < required || given > parameters.len() && !is_open {
            return None;
        }
        let pairs = parameters.iter().filter(|parameter| !parameter.has_mark("rest")).zip(call.arguments());
        let fits = pairs
            .map(|(parameter, argument)| self.fit(&self.value_of_symbol(parameter), &self.value(&argument)));
        Some(2 * fits.sum::<Option<u32>>()? + u32::from(given == parameters.len() && !is_open))
    }

    /// 2 for a value of just the declared type, 1 for one of a subtype, and 0 where that cannot be told.
    pub(super) fn fit(&self, declared: &Value, given: &Value) -> Option<u32> {
        let group = |name: &str| PLAIN_TYPES.iter().position(|group| group.contains(&name));
        match (declared, &self.concrete(given)) {
            (Value::Instance(wanted, _), Value::Instance(own, _)) if wanted.is_same_type(own) => Some(2),
            (Value::Instance(wanted, _), Value::Instance(own, _)) => {
                self.is_subtype(own, wanted).then_some(1)
            }
            (Value::Outside(wanted, _), Value::Outside(own, _)) if wanted == own => Some(2),
            (Value::Outside(wanted, _), Value::Outside(own, _)) => match (group(wanted), group(own)) {
                (Some(a), Some(b)) => (a == b).then_some(1),
                // No type from outside extends a string, but one may be a `CharSequence` or a `Number`.
                (Some(_), None) if own.starts_with(char::is_uppercase) => None,
                _ => Some(0),
            },
            (Value::Outside(wanted, _), Value::Instance(..) | Value::Definition(..))
                if group(wanted).is_some() =>
            {
                None
            }
            (Value::Instance(wanted, _), Value::Outside(own, _))
                if !own.is_empty() && wanted.dialect().family != "c" =>
            {
                None
            }
            _ => Some(0),
        }
    }
}

fn is_overload(symbol: &Symbol) -> bool {
    matches!(symbol.kind(), Kind::Function | Kind::Constructor)
}
