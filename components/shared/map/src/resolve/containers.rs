//! Takes values out of collections, tuples, promises and the like.

use super::state::Resolver;
use super::value::Value;
use crate::dialect::Dialect;
use crate::facts::Kind;

const MAP_ENDINGS: [&str; 7] = ["Map", "map", "Dict", "dict", "Mapping", "Dictionary", "Record"];
const PROMISES: [&str; 7] =
    ["Promise", "PromiseLike", "Task", "ValueTask", "Future", "Awaitable", "Coroutine"];

pub fn is_map(name: &str) -> bool {
    MAP_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn nth(contents: &[Value], place: usize) -> Value {
    contents.get(place).cloned().unwrap_or(Value::Unknown)
}

impl Resolver<'_> {
    /// The collection from outside that a value is, or that its type is made from.
    pub(super) fn as_collection(&self, value: &Value) -> Value {
        let value = self.concrete(value);
        if value.symbol().is_none() {
            return value;
        }
        let inherited = || {
            let ancestors = self.ancestors_for_members(&value);
            let mut collections = ancestors.iter().map(|ancestor| self.as_collection(ancestor));
            collections.find(|it| matches!(it, Value::Outside(name, contents) if !contents.is_empty() && &**name != "Generic"))
        };
        self.deeper(inherited).flatten().unwrap_or(Value::Unknown)
    }

    /// The result of a method that the language calls by itself, if the value has it.
    fn by_method(&self, value: &Value, name: &str) -> Value {
        self.members_as_values(value, name).map(|method| self.result_of(method, None))
    }

    /// `value[key]`
    pub(super) fn item(&self, value: &Value) -> Value {
        value.map(|value| {
            self.by_method(value, "__getitem__").or_else(|| {
                self.as_collection(value).map(|collection| match collection {
                    Value::Outside(name, contents) => nth(contents, usize::from(is_map(name))),
                    Value::Tuple(parts) => Value::either(parts.iter().cloned()),
                    _ => Value::Unknown,
                })
            })
        })
    }

    /// What a loop gives.
    pub(super) fn element(&self, value: &Value, dialect: &Dialect) -> Value {
        value.map(|value| {
            let by_iterator = || self.by_method(value, "__iter__");
            let collection = self.as_collection(value).or_else(by_iterator);
            let element = collection.map(|collection| match collection {
                Value::Outside(name, contents) if is_map(name) && dialect.maps_give_pairs => {
                    Value::Tuple(contents.clone())
                }
                Value::Outside(_, contents) => nth(contents, 0),
                Value::Tuple(parts) => Value::either(parts.iter().cloned()),
                _ => self.by_method(collection, "__next__"),
            });
            element.or_else(|| self.instance_of(&self.members_as_values(value, "Item")))
        })
    }

    /// The first variable of a loop in Go.
    pub(super) fn key(&self, value: &Value) -> Value {
        self.as_collection(value).map(|collection| match collection {
            Value::Outside(name, _) if &**name == "slice" => Value::outside("int", []),
            _ => nth(collection.contents(), 0),
        })
    }

    pub(super) fn part(&self, value: &Value, place: usize, dialect: &Dialect) -> Value {
        self.concrete(value).map(|value| match value {
            Value::Tuple(parts) => nth(parts, place),
            // In `item, ok := items[key]` and after a function from outside, there is no tuple to see.
            Value::Outside(..) if !dialect.has_generic_libraries => value.clone(),
            _ if !dialect.has_generic_libraries && place == 0 => value.clone(),
            Value::Outside(..) if dialect.is_dynamic => self.element(value, dialect),
            Value::Outside(_, contents) => nth(contents, place),
            _ => nth(self.members_as_values(value, "positional-fields").contents(), place),
        })
    }

    /// What an `Option` or a `Result` holds.
    pub(super) fn content(&self, value: &Value) -> Value {
        value.map(|value| match value {
            Value::Outside(_, contents) => nth(contents, 0),
            _ => value.clone(),
        })
    }

    pub(super) fn awaited(&self, value: &Value) -> Value {
        value.map(|value| match value {
            Value::Outside(name, contents) if PROMISES.contains(&&**name) || name.ends_with("Future") => {
                nth(contents, contents.len().saturating_sub(1))
            }
            Value::Instance(owner, _) if owner.kind() == Kind::Class && owner.dialect().wraps_items => {
                self.instance_of(&self.members_as_values(value, "Output")).or_else(|| value.clone())
            }
            _ => value.clone(),
        })
    }

    /// What Python's `with` gives.
    pub(super) fn entered(&self, value: &Value) -> Value {
        value.map(|value| match value {
            Value::Outside(_, contents) if !contents.is_empty() => nth(contents, 0),
            _ => self
                .by_method(value, "__enter__")
                .or_else(|| self.by_method(value, "__aenter__"))
                .or_else(|| value.clone()),
        })
    }
}
