//! How names are looked up in each language, as data.

/// How a file reaches the definitions of another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Modules {
    Python,
    /// Files that neither import nor export also share one global scope.
    JavaScript,
    Rust,
    /// The files of a folder share a scope.
    Go,
    /// An import gives a file's path, or the end of it.
    Paths,
    /// Files declare the namespace that they add to.
    Namespaces,
}

pub struct Dialect {
    /// Languages of one family can call each other.
    pub family: &'static str,
    pub modules: Modules,
    /// A member is named with no `this`.
    pub has_implicit_receiver: bool,
    /// A variable does not hide a type of the same name.
    pub separates_types: bool,
    /// A variable does not hide a function of the same name.
    pub separates_functions: bool,
    /// The arguments choose among functions of one name.
    pub has_overloads: bool,
    /// An object may have members that its type does not declare.
    pub is_dynamic: bool,
    /// Naming a function calls it.
    pub calls_without_brackets: bool,
    /// A type implements an interface by having its methods.
    pub has_implicit_interfaces: bool,
    /// A name in small letters that nothing declares may still be the repository's own.
    pub has_hidden_declarations: bool,
    /// A function from outside can return what it was given.
    pub has_generic_libraries: bool,
    /// A loop over a map gives keys with their values.
    pub maps_give_pairs: bool,
    /// Taking an item from a collection gives an `Option`.
    pub wraps_items: bool,
    /// The generic types from outside that are used as if they were their first argument.
    pub transparent_types: &'static [&'static str],
    /// The file from which a test's parameter gets its value by name, in its folder or one above.
    pub fixture_file: Option<&'static str>,
}

const PLAIN: Dialect = Dialect {
    family: "",
    modules: Modules::Namespaces,
    has_implicit_receiver: false,
    separates_types: false,
    separates_functions: false,
    has_overloads: false,
    is_dynamic: false,
    calls_without_brackets: false,
    has_implicit_interfaces: false,
    has_hidden_declarations: false,
    has_generic_libraries: true,
    maps_give_pairs: true,
    wraps_items: false,
    transparent_types: &[],
    fixture_file: None,
};

const CLASS_BASED: Dialect =
    Dialect { has_implicit_receiver: true, separates_types: true, has_overloads: true, ..PLAIN };

static PYTHON: Dialect = Dialect {
    family: "python",
    modules: Modules::Python,
    is_dynamic: true,
    maps_give_pairs: false,
    transparent_types: &[
        "Optional",
        "Annotated",
        "Final",
        "ClassVar",
        "type",
        "Type",
        "Required",
        "NotRequired",
    ],
    fixture_file: Some("conftest.py"),
    ..PLAIN
};

static JAVASCRIPT: Dialect = Dialect {
    family: "javascript",
    modules: Modules::JavaScript,
    separates_types: true,
    is_dynamic: true,
    transparent_types: &["Readonly", "Partial", "Required", "NonNullable", "Omit", "Pick", "InstanceType"],
    ..PLAIN
};

static RUST: Dialect = Dialect {
    family: "rust",
    modules: Modules::Rust,
    separates_types: true,
    has_overloads: true,
    has_hidden_declarations: true,
    wraps_items: true,
    transparent_types: &[
        "Box",
        "Arc",
        "Rc",
        "Pin",
        "Cow",
        "Ref",
        "RefMut",
        "MutexGuard",
        "RwLockReadGuard",
        "RwLockWriteGuard",
        "Lazy",
        "LazyLock",
        "ManuallyDrop",
    ],
    ..PLAIN
};

static GO: Dialect = Dialect {
    family: "go",
    modules: Modules::Go,
    has_implicit_interfaces: true,
    has_generic_libraries: false,
    ..PLAIN
};

static JAVA: Dialect = Dialect { family: "jvm", separates_functions: true, ..CLASS_BASED };
static KOTLIN: Dialect = Dialect { family: "jvm", ..CLASS_BASED };
static SCALA: Dialect =
    Dialect { family: "jvm", calls_without_brackets: true, has_hidden_declarations: true, ..CLASS_BASED };
static CSHARP: Dialect = Dialect { family: "csharp", ..CLASS_BASED };
static SWIFT: Dialect = Dialect { family: "swift", ..CLASS_BASED };

static C: Dialect = Dialect {
    family: "c",
    has_hidden_declarations: true,
    transparent_types: &[
        "unique_ptr",
        "shared_ptr",
        "optional",
        "make_unique",
        "make_shared",
        "reference_wrapper",
    ],
    ..CLASS_BASED
};

static RUBY: Dialect = Dialect {
    family: "ruby",
    has_implicit_receiver: true,
    is_dynamic: true,
    calls_without_brackets: true,
    has_hidden_declarations: true,
    ..PLAIN
};

static PHP: Dialect = Dialect { family: "php", is_dynamic: true, ..PLAIN };
static BASH: Dialect = Dialect { family: "bash", ..PLAIN };

static DART: Dialect =
    Dialect { family: "dart", modules: Modules::Paths, has_implicit_receiver: true, ..PLAIN };
static ZIG: Dialect =
    Dialect { family: "zig", modules: Modules::Paths, has_implicit_receiver: true, ..PLAIN };
static LUA: Dialect = Dialect {
    family: "lua",
    modules: Modules::Paths,
    is_dynamic: true,
    has_hidden_declarations: true,
    ..PLAIN
};
static ELIXIR: Dialect = Dialect { family: "elixir", calls_without_brackets: true, ..PLAIN };
static HASKELL: Dialect = Dialect { family: "haskell", calls_without_brackets: true, ..PLAIN };
static R: Dialect = Dialect { family: "r", is_dynamic: true, ..PLAIN };
static PROTOBUF: Dialect = Dialect { family: "protobuf", ..CLASS_BASED };
static TERRAFORM: Dialect = Dialect { family: "terraform", modules: Modules::Go, ..PLAIN };

/// For a language that only a plugin reports facts of, or that is mapped by names.
static OTHER: Dialect = Dialect { is_dynamic: true, has_hidden_declarations: true, ..PLAIN };

impl Modules {
    /// Whether a file passes on only what it exports, and may export one value in place of its names.
    pub fn has_exports(self) -> bool {
        matches!(self, Self::JavaScript | Self::Paths)
    }
}

impl Dialect {
    pub fn of(language: &str) -> &'static Self {
        match language {
            "bash" => &BASH,
            "c" | "cpp" | "objc" => &C,
            "csharp" => &CSHARP,
            "dart" => &DART,
            "elixir" => &ELIXIR,
            "go" => &GO,
            "haskell" => &HASKELL,
            "java" => &JAVA,
            "javascript" | "typescript" | "tsx" | "vue" | "svelte" => &JAVASCRIPT,
            "kotlin" => &KOTLIN,
            "lua" => &LUA,
            "php" => &PHP,
            "protobuf" => &PROTOBUF,
            "python" => &PYTHON,
            "r" => &R,
            "ruby" => &RUBY,
            "rust" => &RUST,
            "scala" => &SCALA,
            "swift" => &SWIFT,
            "terraform" => &TERRAFORM,
            "zig" => &ZIG,
            _ => &OTHER,
        }
    }

    /// A language that is not listed here, such as that of a template, may call any.
    pub fn may_call(&self, other: &Self) -> bool {
        self.family == other.family || self.family.is_empty() || other.family.is_empty()
    }
}
