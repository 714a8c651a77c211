//! Declares a tool's parameters once, for its JSON Schema and for checking a call.

use serde_json::{Map, Value, json};

pub type Object = Map<String, Value>;

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Flag,
    /// A whole number, with both ends included.
    Count(u32, u32),
    Choice(&'static [&'static str]),
    List(&'static Kind),
    Record(&'static [Parameter]),
}

#[derive(Clone, Copy)]
pub struct Parameter {
    /// In camelCase.
    pub name: &'static str,
    pub kind: Kind,
    pub required: bool,
    /// Empty where the name says it all, since a model pays for every word.
    pub about: &'static str,
}

pub const TEXTS: Kind = Kind::List(&Kind::Text);
/// As far as the program's integers go.
pub const ANY: u32 = i32::MAX as u32;

pub const fn optional(name: &'static str, kind: Kind) -> Parameter {
    Parameter { name, kind, required: false, about: "" }
}

pub const fn required(name: &'static str, kind: Kind) -> Parameter {
    Parameter { required: true, ..optional(name, kind) }
}

impl Parameter {
    pub const fn about(self, about: &'static str) -> Self {
        Self { about, ..self }
    }

    /// Its name in snake_case.
    pub fn key(&self) -> String {
        let spell =
            |c: char| c.is_ascii_uppercase().then_some('_').into_iter().chain([c.to_ascii_lowercase()]);
        self.name.chars().flat_map(spell).collect()
    }
}

pub fn schema(parameters: &[Parameter]) -> Object {
    let property = |parameter: &Parameter| {
        let mut property = parameter.kind.schema();
        if !parameter.about.is_empty() {
            property["description"] = parameter.about.into();
        }
        (parameter.name.to_owned(), property)
    };
    let properties: Object = parameters.iter().map(property).collect();
    let mut schema = Object::new();
    schema.insert("type".to_owned(), "object".into());
    schema.insert("properties".to_owned(), properties.into());
    let needed: Vec<&str> = parameters.iter().filter(|p| p.required).map(|p| p.name).collect();
    if !needed.is_empty() {
        schema.insert("required".to_owned(), needed.into());
    }
    schema
}

/// The arguments under their snake_case keys, or what is wrong with them. Models fill in what they
/// mean to leave out with `null`, `""` or `[]`, so those count as absent.
pub fn check(parameters: &[Parameter], arguments: Object) -> Result<Object, String> {
    let mut checked = Object::new();
    for (given, value) in arguments {
        let parameter = parameters.iter().find(|known| known.name == given || known.key() == given);
        let Some(parameter) = parameter else {
            return Err(unknown("argument", &given, &parameters.iter().map(|p| p.name).collect::<Vec<_>>()));
        };
        let is_blank = value.as_str().is_some_and(|text| text.trim().is_empty());
        if value.is_null() || is_blank || value.as_array().is_some_and(Vec::is_empty) {
            continue;
        }
        let value = parameter.kind.check(value).map_err(|fault| format!("`{}`: {fault}", parameter.name))?;
        if checked.insert(parameter.key(), value).is_some() {
            return Err(format!(
                "`{}` is given twice, also as `{}`; keep one",
                parameter.name,
                parameter.key()
            ));
        }
    }
    match parameters.iter().find(|parameter| parameter.required && !checked.contains_key(&parameter.key())) {
        Some(missing) => Err(format!("`{}` is required, and cannot be empty", missing.name)),
        None => Ok(checked),
    }
}

/// Says that there is no such thing, and offers the closest of `choices` or else all of them.
pub fn unknown(noun: &str, word: &str, choices: &[&str]) -> String {
    let word: String = word.chars().take(80).collect();
    let ranked = choices.iter().map(|choice| (strsim::jaro_winkler(&word, choice), choice));
    let advice = match ranked.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, closest)) if likeness > 0.88 => format!("Did you mean `{closest}`?"),
        Some(_) => format!("Use one of: {}.", choices.join(", ")),
        None => "There are none.".to_owned(),
    };
    format!("there is no {noun} `{word}`. {advice}")
}

impl Kind {
    fn schema(self) -> Value {
        match self {
            Self::Text => json!({ "type": "string" }),
            Self::Flag => json!({ "type": "boolean" }),
            Self::Count(..) => json!({ "type": "integer" }),
            Self::Choice(choices) => json!({ "type": "string", "enum": choices }),
            Self::List(item) => json!({ "type": "array", "items": item.schema() }),
            Self::Record(fields) => schema(fields).into(),
        }
    }

    fn check(self, value: Value) -> Result<Value, String> {
        match (self, value) {
            // The program would read no further than that.
            (Self::Text, Value::String(text)) if text.contains('\0') => {
                Err("remove its NUL character".to_owned())
            }
            (Self::Text, value @ Value::String(_)) | (Self::Flag, value @ Value::Bool(_)) => Ok(value),
            (Self::Count(least, most), value) => {
                let fits = |n: &f64| n.fract() == 0.0 && (f64::from(least)..=f64::from(most)).contains(n);
                let range = if most == ANY { "up".to_owned() } else { format!("to {most}") };
                let whole = value.as_f64().filter(fits).map(|number| Value::from(number as u32));
                whole.ok_or(format!("give a whole number from {least} {range}"))
            }
            (Self::Choice(choices), Value::String(word)) if choices.contains(&word.as_str()) => {
                Ok(word.into())
            }
            (Self::Choice(choices), _) => Err(format!("give one of: {}", choices.join(", "))),
            (Self::List(item), Value::Array(items)) => {
                items.into_iter().map(|each| item.check(each)).collect()
            }
            (Self::Record(fields), Value::Object(given)) => check(fields, given).map(Value::Object),
            (Self::Text, _) => Err("give a string".to_owned()),
            (Self::Flag, _) => Err("give true or false".to_owned()),
            (Self::List(_), _) => Err("give an array".to_owned()),
            (Self::Record(_), _) => Err("give an object".to_owned()),
        }
    }
}
