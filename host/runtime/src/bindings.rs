//! wasmtime's side of `wit/`, and conversions between its types and those of `inquest_contract`.

use inquest_contract::{chunking, types};

#[allow(unsafe_code, reason = "generated bindings")]
pub(crate) mod plugin {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "plugin",
        imports: { default: async | trappable },
        exports: { default: async },
    });
}

#[allow(unsafe_code, reason = "generated bindings")]
pub(crate) mod chunker {
    wasmtime::component::bindgen!({ path: "../../wit", world: "chunker" });
}

use chunker::exports::inquest::plugin::chunking as wire_chunking;
pub(crate) use plugin::inquest::plugin::types as wire;

/// Turns a value into its twin on the other side.
pub(crate) trait Mirror<Twin> {
    fn mirror(self) -> Twin;
}

impl<T: Mirror<U>, U> Mirror<Vec<U>> for Vec<T> {
    fn mirror(self) -> Vec<U> {
        self.into_iter().map(Mirror::mirror).collect()
    }
}

impl<T: Mirror<U>, U> Mirror<Option<U>> for Option<T> {
    fn mirror(self) -> Option<U> {
        self.map(Mirror::mirror)
    }
}

impl<T: Mirror<U>, U, E: Mirror<F>, F> Mirror<Result<U, F>> for Result<T, E> {
    fn mirror(self) -> Result<U, F> {
        self.map(Mirror::mirror).map_err(Mirror::mirror)
    }
}

macro_rules! same {
    ($($plain:ty),*) => {$(
        impl Mirror<$plain> for $plain {
            fn mirror(self) -> Self {
                self
            }
        }
    )*};
}

/// Both sides are generated from one WIT file, and the compiler checks that these lists are whole.
macro_rules! twins {
    ($a:ident, $b:ident: $($shape:ident $name:ident $members:tt)*) => {$(
        twins!(@$shape $a $b $name $members);
        twins!(@$shape $b $a $name $members);
    )*};
    (@struct $from:ident $to:ident $name:ident { $($field:ident),* }) => {
        impl Mirror<$to::$name> for $from::$name {
            fn mirror(self) -> $to::$name {
                $to::$name { $($field: self.$field.mirror()),* }
            }
        }
    };
    (@enum $from:ident $to:ident $name:ident { $($case:ident $(($value:ident))?),* }) => {
        impl Mirror<$to::$name> for $from::$name {
            fn mirror(self) -> $to::$name {
                match self { $(Self::$case $(($value))? => $to::$name::$case $(($value.mirror()))?),* }
            }
        }
    };
}

same!(String, bool, u32, i64, f64);

twins! { types, wire:
    struct Evidence { id, repository, path, language, purpose, name, kind, start_line, end_line, score, content }
    struct Commit { id, repository, hash, message, author, timestamp, files_changed, touches, score }
    struct Selection { id, reason, subject }
    struct Findings { selections, gaps }
    struct Claim { text, evidence, quote, heading }
    struct Analysis { hypothesis, reasoning, claims, uncertainty, gaps, confidence_hint }
    enum ChallengeKind { MissingFile, UnsupportedAssumption, IncompleteRetrieval, ReasoningGap, ContradictingEvidence }
    enum Severity { High, Medium, Low }
    struct Challenge { kind, description, severity, checkable_by }
    struct Critique { challenges, missing_files, unchecked_assumptions, summary, confidence_adjustment }
    struct Synthesis { answer, citations, addressed }
    struct Verdict { claim, supported, reason }
    enum Contribution { Findings(v), Analysis(v), Critique(v), Verdicts(v), Synthesis(v) }
    struct Keyword { text, term, weight, files }
    struct Turn { question, answer }
    enum SettingValue { Text(v), Integer(v), Number(v), Flag(v), Texts(v) }
    struct Setting { name, value }
    struct Stage { name, round, grants, names_only, settings }
    struct CaseFile {
        stage, question, keywords, conversation, repositories, findings, evidence, commits, analysis, critique,
        verdicts, synthesis
    }
    struct Query { text, limit, paths, languages, per_file }
    struct Provenance { commits, gaps }
    struct Relation { evidence, name, hops, via }
    struct Relations { found, gaps }
    struct GraphTool { name, description, schema }
    struct Prompt { system, user, schema, max_output_tokens }
    struct TokenBudget { input, output }
    enum ModelError { TooLarge(v), BadReply(v), Unavailable(v) }
    enum LogLevel { Debug, Info, Warn, Error }
}

twins! { chunking, wire_chunking:
    struct SourceFile { path, language, text }
    struct Chunk { name, kind, doc, start_line, end_line }
    struct Definition { name, qualified_name, kind, line, end_line }
    struct Reference { name, kind, line }
    struct Dependency { module, names, line }
    struct Outline { chunks, definitions, references, imports }
}
