//! Works out what a call returns, and what a callee passes to a callback.

use super::state::Resolver;
use super::value::{Meaning, Value};
use crate::facts::{Form, Kind, Role, Symbol, Term};

/// The members by which an object can be called.
const CALL_OPERATORS: [&str; 4] = ["call-signature", "__call__", "invoke", "operator()"];
/// The types from outside whose last argument is what a call of them returns.
const FUNCTION_TYPES: [&str; 3] = ["Callable", "Func", "Function"];

impl Resolver<'_> {
    pub(super) fn call(&self, call: &Term) -> Value {
        let Some(callee) = call.subject() else { return Value::Unknown };
        if callee.form().is_use()
            && !self.meanings(&callee).iter().any(|meaning| meaning.symbol().is_some())
            && let Some(result) = self.library_call(&callee, call)
        {
            return result;
        }
        self.value(&callee).map(|callee| self.result_of(callee, Some(call)))
    }

    pub(super) fn result_of(&self, callee: &Value, call: Option<&Term>) -> Value {
        let is_new = call.is_some_and(|call| call.form() == Form::New);
        let result = || match callee {
            Value::Definition(function, _)
                if is_new && function.kind() == Kind::Function && function.values().next().is_none() =>
            {
                Value::instance(function.clone(), [])
            }
            Value::Definition(function, bindings) if function.kind() == Kind::Function => {
                let declared = Value::either(function.values().map(|value| self.value(&value)));
                let result = self.with_receiver(declared, function).substituted(bindings);
                match call.filter(|_| result.has_parameters()) {
                    Some(call) => self.with_inferred(result, function, call),
                    None => result,
                }
            }
            Value::Definition(module, _) if module.kind() == Kind::File => {
                self.default_export(module).map(|exported| self.result_of(exported, call))
            }
            Value::Definition(symbol, _) if symbol.kind() == Kind::Macro => Value::Unknown,
            Value::Definition(symbol, _) if symbol.kind() == Kind::Variant => {
                Value::instance(symbol.owner().unwrap_or_else(|| symbol.clone()), [])
            }
            Value::Definition(..) => self.instance_of(callee),
            Value::Parameter(receiver)
                if receiver.kind() != Kind::TypeParameter && !receiver.dialect().is_dynamic =>
            {
                callee.clone()
            }
            Value::Parameter(_) => self.concrete(callee).map(|callee| self.result_of(callee, call)),
            Value::Instance(..) => self.call_object(callee, call),
            Value::Outside(name, contents) if !is_new && FUNCTION_TYPES.contains(&&**name) => {
                contents.last().cloned().unwrap_or(Value::Unknown)
            }
            Value::Outside(..) if is_new => callee.clone(),
            // A name with a capital is taken for that of a type, but in C# and Go a function has one too.
            Value::Outside(name, _)
                if name.starts_with(char::is_uppercase)
                    && call.is_some_and(|it| !matches!(it.file.dialect.family, "csharp" | "go")) =>
            {
                callee.clone()
            }
            // `parse::<Cart>()`, `GetService<Cart>()`
            Value::Outside(_, contents) if !contents.is_empty() => Value::Unknown,
            Value::Outside(..) => call.map_or(Value::Unknown, |call| self.result_from_outside(call)),
            Value::Tuple(_) if is_new => callee.clone(),
            _ => Value::Unknown,
        };
        self.deeper(result).unwrap_or(Value::Unknown)
    }

    /// A type with its arguments is taken for an instance, so one that cannot be called was being constructed.
    fn call_object(&self, object: &Value, call: Option<&Term>) -> Value {
        let operators = CALL_OPERATORS.iter().map(|operator| self.members_as_values(object, operator));
        let underlying = || {
            let ancestors = self.ancestors_for_members(object);
            ancestors.into_iter().find(|it| it.symbol().is_some_and(|symbol| symbol.kind() == Kind::Function))
        };
        let is_type = call.and_then(Term::subject).is_some_and(|callee| callee.form() == Form::Index);
        match operators.into_iter().find(|it| *it != Value::Unknown).or_else(underlying).filter(|_| !is_type)
        {
            Some(function) => function.map(|function| self.result_of(function, call)),
            None => object.clone(),
        }
    }

    /// The members of that name that the repository defines.
    pub(super) fn members_as_values(&self, object: &Value, name: &str) -> Value {
        Value::either(self.member_named(object, name, Role::Import).iter().filter_map(
            |meaning| match meaning {
                Meaning::Symbol(it) => Some(self.value_of_symbol(&it.symbol).substituted(&it.bindings)),
                _ => None,
            },
        ))
    }

    /// In `def copy(self: T) -> T`, the type parameter stands for the receiver.
    fn with_receiver(&self, result: Value, method: &Symbol) -> Value {
        let Some(owner) = method.owner().filter(|_| result.has_parameters()) else { return result };
        let declared =
            method.children(|kind| kind == Kind::Receiver).into_iter().map(|it| self.value_of_symbol(&it));
        let bindings = declared.filter_map(|declared| match declared {
            Value::Parameter(parameter) => Some((parameter, Value::Parameter(owner.clone()))),
            _ => None,
        });
        result.substituted(&bindings.collect::<Vec<_>>())
    }

    /// Fills a generic function's type parameters in from the arguments of a call.
    fn with_inferred(&self, result: Value, function: &Symbol, call: &Term) -> Value {
        let mut bindings = Vec::new();
        for (parameter, argument) in function.parameters().iter().zip(call.arguments()) {
            let declared = self.value_of_symbol(parameter);
            match &declared {
                Value::Definition(callback, _) if callback.kind() == Kind::Function => {
                    let returned = self.value(&argument).map(|given| self.result_of(given, None));
                    self.result_of(&declared, None).infer(&returned, &mut bindings);
                }
                _ if declared.has_parameters() => declared.infer(&self.value(&argument), &mut bindings),
                _ => {}
            }
        }
        result.substituted(&bindings)
    }

    /// What a callee declares for one of its arguments.
    pub(super) fn expected_argument(&self, callee: &Term, place: usize) -> Value {
        if let Some(callback) = self.library_callback(callee) {
            return callback;
        }
        self.value(callee).map(|callee| {
            let member = match callee {
                Value::Instance(owner, _) if owner.kind() == Kind::Interface => "call-signature",
                _ if callee.symbol().is_some_and(|symbol| symbol.kind() == Kind::Class) => "constructor",
                _ => return self.declared_parameter(callee, place),
            };
            // Of many overloads, the first that takes a callback there.
            let overloads =
                self.member_named(callee, member, Role::Call).into_iter().filter_map(
                    |meaning| match meaning {
                        Meaning::Symbol(it) => Some(Value::Definition(it.symbol, it.bindings)),
                        _ => None,
                    },
                );
            let mut declared = overloads.map(|function| self.declared_parameter(&function, place));
            declared.find(|it| self.parameter_of_callback(it, 0) != Value::Unknown).unwrap_or(Value::Unknown)
        })
    }

    pub(super) fn parameter_of_callback(&self, callback: &Value, place: usize) -> Value {
        self.concrete(callback).map(|callback| match callback {
            Value::Outside(_, contents) => contents.get(place).cloned().unwrap_or(Value::Unknown),
            // An interface with one method, or a named type of function.
            Value::Instance(owner, _) => match &owner.children(|kind| kind == Kind::Function)[..] {
                [only] => {
                    self.members_as_values(callback, only.name()).map(|it| self.declared_parameter(it, place))
                }
                _ => Value::Unknown,
            },
            _ => self.declared_parameter(callback, place),
        })
    }

    fn declared_parameter(&self, function: &Value, place: usize) -> Value {
        let Value::Definition(function, bindings) = function else { return Value::Unknown };
        let parameters = function.parameters();
        let rest = || parameters.last().filter(|last| last.has_mark("rest"));
        let Some(parameter) = parameters.get(place).or_else(rest) else { return Value::Unknown };
        let declared = self.value_of_symbol(parameter).substituted(bindings);
        if parameter.has_mark("rest") { self.item(&declared) } else { declared }
    }
}
