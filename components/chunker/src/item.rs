//! A definition as the walk finds it, before it is laid out in chunks.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Function,
    Method,
    Class,
    Struct,
    Enum,
    Interface,
    Trait,
    Impl,
    Type,
    Macro,
    Namespace,
    Test,
    Constant,
    Variable,
    Field,
}

impl Kind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Method => "method",
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
            Self::Interface => "interface",
            Self::Trait => "trait",
            Self::Impl => "impl",
            Self::Type => "type",
            Self::Macro => "macro",
            Self::Namespace => "namespace",
            Self::Test => "test",
            Self::Constant => "constant",
            Self::Variable => "variable",
            Self::Field => "field",
        }
    }

    /// For languages where only capitals tell a constant from a variable.
    pub fn of_value_named(name: &str) -> Self {
        let capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
        if capitals { Self::Constant } else { Self::Variable }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Constant | Self::Variable | Self::Field)
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Macro)
    }

    /// Whether the functions and variables directly inside are methods and fields.
    pub fn has_members(self) -> bool {
        use Kind::*;
        matches!(self, Class | Struct | Enum | Interface | Trait | Impl | Type)
    }
}

pub struct Item<'a> {
    pub name: &'a str,
    pub qualified_name: String,
    pub kind: Kind,
    /// Without the comments and attributes above it.
    pub rows: Range<usize>,
    pub name_row: usize,
    pub docstring: Option<&'a str>,
    /// False for what only groups definitions, as a Rust `impl` block does.
    pub defines_name: bool,
    /// The items directly inside, by their place in the file's list.
    pub members: Vec<usize>,
}
