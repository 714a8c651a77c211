//! Works out what a term is, by its form, and what a symbol holds.

use super::state::Resolver;
use super::value::{Meaning, Reference, Value};
use crate::facts::{Form, Kind, Role, Symbol, Term, folder_of, join};
use crate::files::folders_upwards;

impl Resolver<'_> {
    pub fn value(&self, term: &Term) -> Value {
        self.once(&self.values, (term.file.id, term.id), Value::Unknown, || self.evaluate(term))
    }

    fn evaluate(&self, term: &Term) -> Value {
        let dialect = term.file.dialect;
        let subject = || term.subject().map_or(Value::Unknown, |subject| self.value(&subject));
        let arguments = || term.arguments().map(|argument| self.value(&argument));
        let number = || term.name().parse().unwrap_or(usize::MAX);
        match term.form() {
            Form::Member if term.name().starts_with(|first: char| first.is_ascii_digit()) => {
                self.part(&subject(), number(), dialect)
            }
            Form::Name | Form::Member => self.value_of_use(term),
            Form::Module => self.module(term),
            Form::Definition => self.value_of_symbol(&term.scope()),
            Form::Receiver => self.receiver(&term.scope()),
            Form::ReceiverType => self
                .concrete(&self.receiver(&term.scope()))
                .map(|own| own.symbol().cloned().map_or(Value::Unknown, Value::definition)),
            Form::Super => self.parents(term),
            Form::Call | Form::New => self.call(term),
            Form::Index
                if term.arguments().next().is_none()
                    && term.subject().is_some_and(|it| it.role() != Role::Value && it.form().is_use()) =>
            {
                subject()
            }
            Form::Index => subject().map(|subject| {
                let is_generic = matches!(subject, Value::Definition(..) | Value::Outside(..))
                    && term.subject().is_some_and(|it| self.names_definition(&it));
                let applied =
                    is_generic.then(|| self.applied(subject, &arguments().collect::<Vec<_>>(), dialect));
                applied.flatten().unwrap_or_else(|| self.item(subject))
            }),
            Form::Typed => self.instance_of(&subject()).or_else(|| Value::either(arguments())),
            Form::Either => Value::either(arguments()),
            Form::Tuple => Value::tuple(arguments()),
            Form::BuiltIn if term.name() == "null" => Value::Null,
            Form::BuiltIn => {
                Value::outside(term.name(), arguments().map(|content| self.instance_of(&content)))
            }
            Form::Element => self.element(&subject(), dialect),
            Form::Key => self.key(&subject()),
            Form::Content => self.content(&subject()),
            Form::Awaited => self.awaited(&subject()),
            Form::Entered => self.entered(&subject()),
            Form::Part => self.part(&subject(), number(), dialect),
            Form::Argument => {
                term.subject().map_or(Value::Unknown, |callee| self.expected_argument(&callee, number()))
            }
            Form::Parameter => self.parameter_of_callback(&subject(), number()),
            Form::Unknown => Value::Unknown,
        }
    }

    /// Whether a term names a type or a function, and not a variable that holds something.
    fn names_definition(&self, term: &Term) -> bool {
        let is_held = |meaning: &Meaning| meaning.symbol().is_some_and(|symbol| symbol.kind().is_value());
        term.form().is_use() && (term.role() != Role::Value || !self.meanings(term).iter().any(is_held))
    }

    fn value_of_use(&self, term: &Term) -> Value {
        let meanings = self.meanings(term);
        // A field that is declared with a type in one place is assigned in others.
        let is_declared = |meaning: &&Meaning| {
            let is_typed =
                |it: &Symbol| it.kind().is_value() && it.values().any(|value| value.form() == Form::Typed);
            meaning.symbol().is_some_and(is_typed)
        };
        let has_declared = meanings.iter().any(|meaning| is_declared(&meaning));
        let is_outside = meanings.iter().any(|meaning| matches!(meaning, Meaning::Value(Value::Outside(..))));
        let telling = meanings.iter().filter(|meaning| !has_declared || is_declared(meaning));
        Value::either(telling.map(|meaning| match meaning {
            Meaning::Symbol(reference) => self.value_of_reference(reference, term),
            Meaning::Value(Value::Outside(name, _))
                if term.form() == Form::Member && term.role() == Role::Value =>
            {
                self.outside_field(term, name)
            }
            Meaning::Value(value) => value.clone(),
            Meaning::Missing(_) if is_outside => Value::Null,
            Meaning::Missing(_) => Value::Unknown,
        }))
    }

    fn value_of_reference(&self, reference: &Reference, term: &Term) -> Value {
        let symbol = &reference.symbol;
        let value = self.value_of_symbol(symbol).substituted(&reference.bindings);
        let is_called =
            symbol.is_property() || term.file.dialect.calls_without_brackets && term.role() == Role::Value;
        if is_called && symbol.kind() == Kind::Function { self.result_of(&value, None) } else { value }
    }

    pub fn value_of_symbol(&self, symbol: &Symbol) -> Value {
        match symbol.kind() {
            Kind::TypeParameter => {
                let first = symbol.parent().and_then(|it| it.children_named(symbol.name()).next());
                Value::Parameter(
                    first.filter(|_| !symbol.name().is_empty()).unwrap_or_else(|| symbol.clone()),
                )
            }
            Kind::Parameter if symbol.values().next().is_none() => self.fixture(symbol),
            Kind::Namespace => Value::Namespace(symbol.namespace().into()),
            kind if kind.is_value()
                || matches!(kind, Kind::Import | Kind::Export | Kind::ImportAll | Kind::ExportAll) =>
            {
                Value::either(symbol.values().map(|value| self.value(&value)))
            }
            _ => Value::definition(symbol.clone()),
        }
    }

    /// What `self` or `this` is in a scope.
    fn receiver(&self, scope: &Symbol) -> Value {
        let has_literal_objects = !scope.dialect().has_implicit_receiver;
        for scope in scope.outwards() {
            if let Some(declared) = scope.children_named("this").find(|it| it.kind() == Kind::Receiver) {
                return self.value_of_symbol(&declared);
            }
            if scope.has_mark("own-this") {
                return match scope.owner() {
                    Some(owner) => Value::Parameter(owner),
                    None if scope.name().starts_with(char::is_uppercase) => Value::Parameter(scope),
                    None => Value::Unknown,
                };
            }
            if scope.kind().has_members() && !(scope.kind() == Kind::Object && has_literal_objects) {
                return Value::Parameter(scope);
            }
        }
        Value::Unknown
    }

    /// What `super` is: the first base that has the member which is asked of it.
    fn parents(&self, term: &Term) -> Value {
        let mut bases = self.bases(&self.concrete(&self.receiver(&term.scope())));
        let next = (term.id + 1 < term.file.facts.terms.len() as u32).then(|| term.file.term(term.id + 1));
        let member = next.filter(|next| next.facts().subject == Some(term.id));
        let has_member = |base: &Value| {
            let found = member.as_ref().map(|member| self.member_named(base, member.name(), member.role()));
            found.is_some_and(|found| found.iter().any(|meaning| meaning.symbol().is_some()))
        };
        let place = bases.iter().position(has_member).unwrap_or(0);
        if bases.is_empty() { Value::outside("", []) } else { bases.swap_remove(place) }
    }

    /// What a test framework passes for a parameter: the result of the fixture of that name.
    fn fixture(&self, parameter: &Symbol) -> Value {
        let is_fixture = |function: &Symbol| function.has_mark("fixture");
        let Some((function, shared_file)) = parameter.parent().zip(parameter.dialect().fixture_file) else {
            return Value::Unknown;
        };
        if !function.name().starts_with("test") && !is_fixture(&function) {
            return Value::Unknown;
        }
        let shared = folders_upwards(folder_of(&parameter.file.path))
            .filter_map(|it| self.files.at(&join(it, shared_file)));
        let mut scopes = function.outwards().skip(1).chain(shared.map(|file| self.files.get(file).root()));
        let fixture = scopes.find_map(|scope| {
            scope.children_named(parameter.name()).find(|other| is_fixture(other) && *other != function)
        });
        let result =
            fixture.map_or(Value::Unknown, |fixture| self.result_of(&Value::definition(fixture), None));
        result.map(|result| match result {
            Value::Outside(name, contents) if matches!(&**name, "Generator" | "Iterator") => {
                contents.first().cloned().unwrap_or(Value::Unknown)
            }
            _ => result.clone(),
        })
    }
}
