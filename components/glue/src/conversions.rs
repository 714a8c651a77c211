//! Writes the conversions between the types of `inquest_contract` and those of another set of bindings.

use anyhow::Result;
use heck::ToUpperCamelCase;
use wit_bindgen_rust::to_rust_ident;
use wit_parser::TypeDefKind;

use crate::contract::{Contract, ModuleOf};

/// The source of the trait that the conversions implement.
pub const MIRROR_TRAIT: &str = include_str!("mirror.rs.in");

impl Contract {
    /// Implements `Mirror`, both ways, for the types of each interface that `is_wanted`.
    pub fn conversions(&self, is_wanted: &dyn Fn(&str) -> bool, module_of: ModuleOf) -> Result<String> {
        let in_contract = |interface: &str| format!("inquest_contract::interfaces::{interface}");
        let interfaces = self.resolve.packages[self.package].interfaces.values();
        let wanted = interfaces.filter(|id| is_wanted(&self.name_of(**id)));
        let mut code = String::new();
        for id in wanted.flat_map(|id| self.resolve.interfaces[*id].types.values()) {
            let ours = self.path_of(*id, &in_contract)?;
            let theirs = self.path_of(*id, module_of)?;
            let kind = &self.resolve.types[*id].kind;
            code.extend(conversion(kind, &ours, &theirs));
            if ours != theirs {
                code.extend(conversion(kind, &theirs, &ours));
            }
        }
        Ok(code)
    }
}

/// `None` for a type that is only another name for something.
fn conversion(kind: &TypeDefKind, from: &str, to: &str) -> Option<String> {
    let arm = |name: &str, has_value: bool| {
        let case = name.to_upper_camel_case();
        if has_value {
            format!("Self::{case}(value) => {to}::{case}(value.mirror()), ")
        } else {
            format!("Self::{case} => {to}::{case}, ")
        }
    };
    let body = match kind {
        TypeDefKind::Record(record) => {
            let names = record.fields.iter().map(|field| to_rust_ident(&field.name));
            let fields: String = names.map(|name| format!("{name}: self.{name}.mirror(), ")).collect();
            format!("{to} {{ {fields}}}")
        }
        TypeDefKind::Enum(choices) => {
            let arms: String = choices.cases.iter().map(|case| arm(&case.name, false)).collect();
            format!("match self {{ {arms}}}")
        }
        TypeDefKind::Variant(variant) => {
            let arms: String = variant.cases.iter().map(|case| arm(&case.name, case.ty.is_some())).collect();
            format!("match self {{ {arms}}}")
        }
        _ => return None,
    };
    Some(format!("impl Mirror<{to}> for {from} {{ fn mirror(self) -> {to} {{ {body} }} }}\n"))
}
