//! Turns types into their values, applies type arguments, and follows inheritance.

use rustc_hash::FxHashSet;

use super::state::Resolver;
use super::value::{Bindings, Value};
use crate::dialect::Dialect;
use crate::facts::{Kind, Role, Symbol};

/// The types from outside that every value has.
const ANY_TYPES: [&str; 6] = ["Any", "object", "Object", "dynamic", "AnyRef", "_"];

impl Resolver<'_> {
    /// A value of a type. What is a value already stays as it is.
    pub fn instance_of(&self, of: &Value) -> Value {
        of.map(|of| match of {
            Value::Definition(alias, bindings) if alias.kind() == Kind::Alias => {
                let meant =
                    || self.instance_of(&Value::either(alias.values().map(|value| self.value(&value))));
                self.deeper(meant).unwrap_or(Value::Unknown).substituted(bindings)
            }
            Value::Definition(symbol, _)
                if matches!(symbol.kind(), Kind::Class | Kind::Interface | Kind::Variant) =>
            {
                Value::instance(symbol.clone(), [])
            }
            Value::Outside(name, _) if ANY_TYPES.contains(&&**name) => Value::Unknown,
            Value::Tuple(parts) => Value::tuple(parts.iter().map(|part| self.instance_of(part))),
            _ => of.clone(),
        })
    }

    /// What a value is at the least: for a type parameter its bounds, and for a receiver its own type.
    pub fn concrete(&self, value: &Value) -> Value {
        self.instance_of(value).map(|value| {
            let Value::Parameter(parameter) = value else { return value.clone() };
            let least = match parameter.kind() {
                Kind::Extension => self.extended(parameter),
                Kind::TypeParameter => {
                    let namesakes =
                        parameter.parent().map(|it| it.children_named(parameter.name()).collect::<Vec<_>>());
                    let declarations = namesakes.unwrap_or_default();
                    let bounds = declarations.iter().flat_map(|it| it.bases().chain(it.values()));
                    let bounds = Value::either(bounds.map(|bound| self.instance_of(&self.value(&bound))));
                    // A bound from outside, such as `Clone`, does not say that the value is from outside.
                    let own = bounds.alternatives().iter().filter(|it| !it.is_all_outside());
                    Value::either(own.cloned())
                }
                Kind::Object | Kind::Function => Value::definition(parameter.clone()),
                _ => Value::instance(
                    parameter.clone(),
                    self.type_parameters(parameter).into_iter().map(Value::Parameter),
                ),
            };
            self.deeper(|| self.concrete(&least)).unwrap_or(Value::Unknown)
        })
    }

    pub(super) fn type_parameters(&self, generic: &Symbol) -> Vec<Symbol> {
        let mut parameters = generic.children(|kind| kind == Kind::TypeParameter);
        if parameters.is_empty() && generic.dialect().is_dynamic {
            // Python's are declared elsewhere, and named in the bases.
            for base in generic.bases().map(|base| self.value(&base)) {
                parameters.extend(base.contents().iter().filter_map(|argument| match argument {
                    Value::Parameter(parameter) => Some(parameter.clone()),
                    _ => None,
                }));
            }
        }
        let mut names = FxHashSet::default();
        parameters.retain(|parameter| names.insert(parameter.name().to_owned()));
        parameters
    }

    /// `generic<arguments>`, if that is a generic type or function.
    pub(super) fn applied(&self, generic: &Value, arguments: &[Value], dialect: &Dialect) -> Option<Value> {
        let arguments = || arguments.iter().map(|argument| self.instance_of(argument));
        let first = || arguments().next().unwrap_or(Value::Unknown);
        Some(match generic {
            Value::Definition(symbol, _) if matches!(symbol.kind(), Kind::Class | Kind::Interface) => {
                Value::instance(symbol.clone(), arguments())
            }
            Value::Definition(symbol, bound) if matches!(symbol.kind(), Kind::Alias | Kind::Function) => {
                let given = self.type_parameters(symbol).into_iter().zip(arguments());
                let bindings: Bindings = given.chain(bound.iter().cloned()).collect();
                let applied = Value::Definition(symbol.clone(), bindings);
                if symbol.kind() == Kind::Alias { self.instance_of(&applied) } else { applied }
            }
            Value::Outside(name, contents) if contents.is_empty() => match &**name {
                "Union" => Value::either(arguments()),
                "tuple" | "Tuple" | "pair" | "Pair" => Value::tuple(arguments()),
                "ReturnType" => self.result_of(&first(), None),
                name if dialect.transparent_types.contains(&name) => first(),
                name => Value::outside(name, arguments()),
            },
            _ => return None,
        })
    }

    /// The direct bases of an instance's type, with their type arguments.
    pub(super) fn bases(&self, instance: &Value) -> Vec<Value> {
        let Some(owner) = instance.symbol() else { return Vec::new() };
        let mut bases = Vec::new();
        for scope in [owner].into_iter().chain(self.extensions(owner).iter()) {
            for base in scope.bases() {
                let base = self.instance_of(&self.value(&base));
                let base = base.substituted(&self.bindings_in(scope, instance, instance));
                bases.extend(self.concrete(&base).alternatives().iter().cloned());
            }
        }
        if owner.kind() == Kind::Variant {
            bases.extend(owner.owner().map(|of| Value::instance(of, [])));
        }
        bases
    }

    /// Its bases, and the types that it passes unknown members on to.
    pub(super) fn ancestors_for_members(&self, instance: &Value) -> Vec<Value> {
        let mut ancestors = self.bases(instance);
        let Some(owner) = instance.symbol().filter(|owner| owner.kind() == Kind::Class) else {
            return ancestors;
        };
        let underlying = owner.values().map(|value| self.value(&value));
        let extensions = self.extensions(owner);
        let dereferenced = extensions.iter().filter(|it| it.bases().any(|base| base.last_name() == "Deref"));
        let dereferenced = dereferenced.flat_map(|extension| {
            let bindings = self.bindings_in(extension, instance, instance);
            extension.children_named("Target").map(move |target| Value::Definition(target, bindings.clone()))
        });
        ancestors
            .extend(underlying.chain(dereferenced).flat_map(|it| self.concrete(&it).alternatives().to_vec()));
        ancestors
    }

    /// A type or an extension, and every type of the repository that it inherits from.
    pub fn supertypes(&self, scope: &Symbol) -> Vec<Symbol> {
        let mut pending = vec![self.concrete(&Value::Parameter(scope.clone()))];
        pending.extend(scope.bases().map(|base| self.concrete(&self.value(&base))));
        let mut found = Vec::new();
        while let Some(next) = pending.pop() {
            for instance in next.alternatives() {
                if let Some(symbol) = instance.symbol().filter(|symbol| !found.contains(*symbol)) {
                    found.push(symbol.clone());
                    pending.extend(self.bases(instance));
                }
            }
        }
        found
    }

    /// Whether a value of a type or of an extension's type can stand where another type is declared.
    pub fn is_subtype(&self, scope: &Symbol, of: &Symbol) -> bool {
        self.supertypes(scope).contains(of) || of.is_implicit_interface() && self.has_methods_of(scope, of)
    }

    /// The methods that an interface asks for, with those that it inherits.
    pub fn required_methods(&self, interface: &Symbol) -> Vec<Symbol> {
        self.supertypes(interface).iter().flat_map(|it| it.children(|kind| kind == Kind::Function)).collect()
    }

    fn has_methods_of(&self, scope: &Symbol, interface: &Symbol) -> bool {
        let receiver = Value::Parameter(scope.clone());
        let required = self.required_methods(interface);
        let is_present = |method: &Symbol| {
            let found = self.member_named(&receiver, method.name(), Role::Call);
            let matches = |own: &Symbol| own.parameters().len() == method.parameters().len();
            found.iter().any(|meaning| meaning.symbol().is_some_and(matches))
        };
        !required.is_empty() && required.iter().all(is_present)
    }
}
