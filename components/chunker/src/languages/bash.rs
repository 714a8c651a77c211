//! Rules for Bash.

use super::prelude::*;

pub static BASH: Syntax = Syntax {
    language: || tree_sitter_bash::LANGUAGE.into(),
    facts: include_str!("../../rules/bash.rules"),
    rules: &[&[
        ("comment", Comment),
        ("function_definition", Define(Kind::Function)),
        ("for_statement c_style_for_statement while_statement", Local),
        ("variable_assignment", Hook(assignment)),
        ("command", Hook(command)),
    ]],
    names: &[&[("word", Here), ("command_name", First)]],
};

fn assignment(walk: &mut Walk, place: Place) -> Option<()> {
    // `LANG=C sort` sets the variable for that command alone.
    if walk.is_local() || place.parent()?.node.kind() == "command" {
        return None;
    }
    let name = walk.field(place.node, Field::Name).filter(|name| name.kind() == "variable_name")?;
    walk.define(Kind::of_value_named(walk.text(name)), place.node, name).map(drop)
}

fn command(walk: &mut Walk, place: Place) -> Option<()> {
    let name = walk.field(place.node, Field::Name)?;
    match walk.text(name) {
        "source" | "." => {
            walk.import(walk.unquoted(walk.field(place.node, Field::Argument)?), [], place.node)
        }
        ":" | "break" | "continue" | "echo" | "exit" | "printf" | "return" | "set" | "shift" | "true" => {}
        _ => _ = walk.refer(Use::Call, name),
    }
    Some(())
}
