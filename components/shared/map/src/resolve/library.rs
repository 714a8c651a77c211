//! What the standard libraries do with the repository's values. Their source is not at hand, but their
//! collections have much the same methods in every language.

use super::containers::is_map;
use super::state::Resolver;
use super::value::Value;
use crate::facts::{Form, Term};

#[derive(Clone, Copy, PartialEq)]
enum Gives {
    /// The same collection or wrapper, or one of the same things.
    Same,
    /// One of its items, if it has one.
    Item,
    /// What it wraps.
    Content,
    Keys,
    Values,
    Pairs,
    Numbered,
    /// A collection of what the callback returns.
    Mapped,
}

/// By name, in small letters and with no underscores.
const METHODS: [(Gives, &str); 8] = [
    (
        Gives::Same,
        "asderef asderefmut asmut asref asslice chain clone cloned collect concat context copied copy distinct drain \
         filter intoiter iter iterator itermut limit maperr ok okor okorelse orderby orderbydescending peekable \
         rev reverse reversed skip slice sort sorted sortedby stream take toarray tolist toowned tosorted tovec \
         where withcontext findfirst findany entry configureawait",
    ),
    (
        Gives::Item,
        "at back computeifabsent find first firstordefault firstornull front get getmut getordefault last lastmut \
         lastordefault next peek poll pop popback popfront popleft recv remove setdefault shift single upgrade",
    ),
    (
        Gives::Content,
        "borrow borrowmut expect getorinit getorinsertwith intoinner lock ordefault orelse orelseget orelsethrow \
         orinsert orinsertwith read result unwrap unwrapor unwrapordefault unwraporelse value write",
    ),
    (Gives::Keys, "keys keyset"),
    (Gives::Values, "values valuesmut intovalues"),
    (Gives::Pairs, "items entries entryset"),
    (Gives::Numbered, "enumerate withindex"),
    (Gives::Mapped, "map select then"),
];

/// Functions that give back their first argument, or a collection of the same things.
const SAME_FUNCTIONS: [&str; 15] = [
    "list",
    "sorted",
    "reversed",
    "set",
    "tuple",
    "iter",
    "frozenset",
    "copy",
    "deepcopy",
    "freeze",
    "from",
    "requireNonNull",
    "checkNotNull",
    "move",
    "structuredClone",
];

/// Kotlin's, which any value has.
const SCOPE_FUNCTIONS: [&str; 5] = ["also", "apply", "takeIf", "let", "use"];

fn gives(method: &str) -> Option<Gives> {
    let name = method.replace('_', "").to_lowercase();
    METHODS
        .iter()
        .find(|(_, names)| names.split_whitespace().any(|known| known == name))
        .map(|(gives, _)| *gives)
}

impl Resolver<'_> {
    /// The result of calling what the repository does not define, if its name tells.
    pub(super) fn library_call(&self, callee: &Term, call: &Term) -> Option<Value> {
        let dialect = call.file.dialect;
        let argument = || call.arguments().next().map_or(Value::Unknown, |first| self.value(&first));
        let receiver = callee.subject().map(|subject| self.value(&subject));
        let names_type =
            |wanted: &[&str]| matches!(&receiver, Some(Value::Outside(name, _)) if wanted.contains(&&**name));
        let is_function = receiver.as_ref().is_none_or(|it| it.is_all_outside() && it.contents().is_empty());
        match callee.name() {
            _ if !dialect.has_generic_libraries => {
                let is_generic = names_type(&["slices", "maps", "cmp"]) || !is_function;
                return is_generic.then_some(Value::Unknown);
            }
            "Some" | "Ok" => return Some(Value::outside("Option", [argument()])),
            "new" | "pin" | "clone" if names_type(dialect.transparent_types) => return Some(argument()),
            "new" if names_type(&["Mutex", "RwLock", "RefCell"]) => {
                return Some(Value::outside("Mutex", [argument()]));
            }
            "new" if is_function => return receiver,
            "next" if receiver.is_none() => return Some(self.element(&argument(), dialect)),
            "enumerate" if receiver.is_none() => return Some(numbered(self.element(&argument(), dialect))),
            "values" if names_type(&["Object"]) => {
                return Some(Value::outside("Array", [self.item(&argument())]));
            }
            "from" if dialect.wraps_items => return receiver.filter(|_| is_function),
            name if is_function && SAME_FUNCTIONS.contains(&name) && call.arguments().next().is_some() => {
                return Some(argument());
            }
            _ => {}
        }
        let receiver = receiver.filter(|receiver| *receiver != Value::Unknown)?;
        let gives = gives(callee.name());
        if SCOPE_FUNCTIONS[..3].contains(&callee.name()) && dialect.family == "jvm" {
            return Some(receiver);
        }
        let collection = self.as_collection(&receiver);
        let Value::Outside(name, contents) = &collection else {
            return match (gives, callee.name(), collection.contents()) {
                (_, "getKey", [key, _]) => Some(key.clone()),
                (_, "getValue", [_, value]) => Some(value.clone()),
                // What is derived, or what a wrapper that was seen through has.
                (Some(Gives::Same | Gives::Content), ..) if !dialect.is_dynamic => Some(receiver),
                _ => None,
            };
        };
        let item = || self.item(&collection);
        Some(match gives? {
            Gives::Mapped => {
                Value::outside(name, [argument().map(|callback| self.result_of(callback, None))])
            }
            _ if contents.is_empty() => {
                return matches!(gives?, Gives::Item | Gives::Content | Gives::Values)
                    .then_some(Value::Unknown);
            }
            Gives::Same => collection.clone(),
            Gives::Item if dialect.wraps_items => Value::outside("Option", [item()]),
            Gives::Item | Gives::Content => item(),
            Gives::Keys => Value::outside("list", contents.first().cloned()),
            Gives::Values => Value::outside("list", [item()]),
            Gives::Pairs if is_map(name) => Value::outside("list", [Value::Tuple(contents.clone())]),
            Gives::Pairs | Gives::Numbered => numbered(self.element(&collection, dialect)),
        })
    }

    /// The type of the callback that a collection from outside is given, if the callee is a method of one.
    pub(super) fn library_callback(&self, callee: &Term) -> Option<Value> {
        let subject = callee.subject().filter(|_| callee.form() == Form::Member)?;
        if self.meanings(callee).iter().any(|meaning| meaning.symbol().is_some()) {
            return None;
        }
        let receiver = self.value(&subject);
        if SCOPE_FUNCTIONS.contains(&callee.name()) && callee.file.dialect.family == "jvm" {
            return Some(Value::outside("Function", [receiver]));
        }
        let is_about_others =
            ["err", "else", "catch", "reduce", "fold"].iter().any(|part| callee.name().contains(part));
        let element = (!is_about_others).then(|| self.element(&receiver, callee.file.dialect));
        Some(Value::outside("Function", element))
    }

    /// A function from outside returns something from outside, unless it was given something to give back.
    pub(super) fn result_from_outside(&self, call: &Term) -> Value {
        let dialect = call.file.dialect;
        let callee = call.subject();
        let name = callee.as_ref().map_or("", Term::name);
        let converts =
            ["getattr", "import_module", "into", "try_into", "parse", "default", "from_str", "loads", "load"];
        let given = callee.iter().filter_map(Term::subject).chain(call.arguments());
        let may_be_own =
            || converts.contains(&name) || !given.map(|it| self.value(&it)).all(|it| it.is_all_outside());
        let is_held =
            callee.iter().any(|callee| self.meanings(callee).iter().any(|it| it.symbol().is_some()));
        if is_held || dialect.has_generic_libraries && may_be_own() {
            Value::Unknown
        } else {
            Value::outside("", [])
        }
    }

    /// A field of something from outside, which may hold what that was given.
    pub(super) fn outside_field(&self, field: &Term, name: &str) -> Value {
        let receiver = field.subject().map_or(Value::Unknown, |subject| self.value(&subject));
        match (name, &receiver) {
            ("first" | "key" | "Key", Value::Tuple(parts)) => {
                parts.first().cloned().unwrap_or(Value::Unknown)
            }
            ("second" | "value" | "Value", Value::Tuple(parts)) => {
                parts.last().cloned().unwrap_or(Value::Unknown)
            }
            ("current" | "value" | "Value" | "Result", Value::Outside(_, contents))
                if contents.len() == 1 =>
            {
                contents[0].clone()
            }
            ("Values" | "values", Value::Outside(map, _)) if is_map(map) => {
                Value::outside("list", [self.item(&receiver)])
            }
            // The name is kept for a type that a module holds, and is no type's name where it is a field's.
            _ if field.file.dialect.has_overloads && receiver.is_all_outside() => Value::outside("", []),
            _ if receiver.is_all_outside() || !field.file.dialect.has_generic_libraries => {
                Value::outside(name, [])
            }
            _ => Value::Unknown,
        }
    }
}

fn numbered(element: Value) -> Value {
    Value::outside("list", [Value::tuple([Value::outside("int", []), element])])
}
