//! The words of `wit/mapping.wit` that the map acts on.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    File,
    Block,
    Namespace,
    Module,
    Extension,
    Class,
    Interface,
    Object,
    Variant,
    Alias,
    TypeParameter,
    Function,
    Constructor,
    Macro,
    Test,
    Variable,
    Narrowed,
    Parameter,
    Receiver,
    Import,
    Export,
    ImportAll,
    ExportAll,
}

impl Kind {
    pub fn of(word: &str) -> Self {
        match word {
            "file" => Self::File,
            "block" => Self::Block,
            "namespace" => Self::Namespace,
            "module" => Self::Module,
            "extension" => Self::Extension,
            "class" | "struct" | "enum" => Self::Class,
            "interface" | "trait" => Self::Interface,
            "object" => Self::Object,
            "variant" => Self::Variant,
            "type" => Self::Alias,
            "type-parameter" => Self::TypeParameter,
            "function" | "method" => Self::Function,
            "constructor" => Self::Constructor,
            "macro" => Self::Macro,
            "test" => Self::Test,
            "narrowed" => Self::Narrowed,
            "parameter" => Self::Parameter,
            "receiver" => Self::Receiver,
            "import" => Self::Import,
            "export" => Self::Export,
            "import-all" => Self::ImportAll,
            "export-all" => Self::ExportAll,
            _ => Self::Variable,
        }
    }

    pub fn has_members(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Object | Self::Variant | Self::Extension)
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Function | Self::Constructor | Self::Macro | Self::Test)
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Variable | Self::Narrowed | Self::Parameter | Self::Receiver)
    }

    pub fn is_module(self) -> bool {
        matches!(self, Self::File | Self::Namespace | Self::Module)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    Name,
    Member,
    Module,
    Definition,
    Receiver,
    ReceiverType,
    Super,
    Call,
    New,
    Index,
    Typed,
    Either,
    Tuple,
    BuiltIn,
    Element,
    Key,
    Content,
    Awaited,
    Entered,
    Part,
    Argument,
    Parameter,
    Unknown,
}

impl Form {
    pub fn of(word: &str) -> Self {
        match word {
            "name" => Self::Name,
            "member" => Self::Member,
            "module" => Self::Module,
            "definition" => Self::Definition,
            "self" => Self::Receiver,
            "self-type" => Self::ReceiverType,
            "super" => Self::Super,
            "call" => Self::Call,
            "new" => Self::New,
            "index" => Self::Index,
            "typed" => Self::Typed,
            "either" => Self::Either,
            "tuple" => Self::Tuple,
            "built-in" => Self::BuiltIn,
            "element" => Self::Element,
            "key" => Self::Key,
            "content" => Self::Content,
            "awaited" => Self::Awaited,
            "entered" => Self::Entered,
            "part" => Self::Part,
            "argument" => Self::Argument,
            "parameter" => Self::Parameter,
            _ => Self::Unknown,
        }
    }

    pub fn is_use(self) -> bool {
        matches!(self, Self::Name | Self::Member)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    Unlisted,
    Call,
    Value,
    Type,
    Inherit,
    Import,
}

impl Role {
    pub fn of(word: &str) -> Self {
        match word {
            "" => Self::Unlisted,
            "call" => Self::Call,
            "type" => Self::Type,
            "inherit" => Self::Inherit,
            "import" => Self::Import,
            _ => Self::Value,
        }
    }
}
