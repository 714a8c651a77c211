//! The languages that have no table of their own. Their outlines are made from their facts.

use super::prelude::*;

const COMMENTS: &[ByKind<Rule>] = &[&[("comment", Comment)]];

const fn by_facts(language: fn() -> tree_sitter::Language, facts: &'static str) -> Syntax {
    Syntax { language, facts, rules: COMMENTS, names: &[] }
}

pub static DART: Syntax = Syntax {
    rules: &[&[("comment documentation_comment", Comment)]],
    ..by_facts(|| tree_sitter_dart::LANGUAGE.into(), include_str!("../../rules/dart.rules"))
};
pub static ELIXIR: Syntax =
    by_facts(|| tree_sitter_elixir::LANGUAGE.into(), include_str!("../../rules/elixir.rules"));
pub static HASKELL: Syntax = Syntax {
    rules: &[&[("comment haddock", Comment), ("signature", Decorator(Nowhere))]],
    ..by_facts(|| tree_sitter_haskell::LANGUAGE.into(), include_str!("../../rules/haskell.rules"))
};
pub static HCL: Syntax = by_facts(|| tree_sitter_hcl::LANGUAGE.into(), include_str!("../../rules/hcl.rules"));
pub static LUA: Syntax = by_facts(|| tree_sitter_lua::LANGUAGE.into(), include_str!("../../rules/lua.rules"));
pub static OBJC: Syntax = by_facts(
    || tree_sitter_objc::LANGUAGE.into(),
    concat!(include_str!("../../rules/objc.rules"), "[expressions]\n", include_str!("../../rules/c.rules")),
);
pub static PROTOBUF: Syntax =
    by_facts(|| tree_sitter_proto::LANGUAGE.into(), include_str!("../../rules/protobuf.rules"));
pub static R: Syntax = by_facts(|| tree_sitter_r::LANGUAGE.into(), include_str!("../../rules/r.rules"));
pub static ZIG: Syntax = by_facts(|| tree_sitter_zig::LANGUAGE.into(), include_str!("../../rules/zig.rules"));

pub static JSON: Syntax =
    by_facts(|| tree_sitter_json::LANGUAGE.into(), include_str!("../../rules/json.rules"));
pub static TOML: Syntax =
    by_facts(|| tree_sitter_toml_ng::LANGUAGE.into(), include_str!("../../rules/toml.rules"));
pub static YAML: Syntax =
    by_facts(|| tree_sitter_yaml::LANGUAGE.into(), include_str!("../../rules/yaml.rules"));
