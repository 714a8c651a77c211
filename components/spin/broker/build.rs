//! Writes the broker's world, with an export for each capability, and binds those to the gate.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use inquest_glue::{Contract, Function, MIRROR_TRAIT};

fn main() -> Result<()> {
    let contract = Contract::read(Path::new("../../../wit"))?;
    let capabilities = contract.capabilities(&module_of)?;
    let output = env::var("OUT_DIR")?;

    // `%` lets an interface have a keyword for its name, as `map` does.
    let export = |name: &str| format!("export {}; ", name.replace('/', "/%"));
    let exports: String = capabilities.iter().map(|capability| export(&capability.full_name)).collect();
    let world = format!(
        r#"wit_bindgen::generate!({{
            path: ["../../../wit", "../edge/wit"],
            inline: "package inquest:broker; world whole {{ include inquest:edge/broker; {exports}}}",
            world: "inquest:broker/whole",
            with: {{ "inquest:plugin/types@{version}": inquest_contract::types }},
            generate_all,
        }});
        "#,
        version = contract.version()?
    );
    let is_used =
        |name: &str| name == "types" || capabilities.iter().any(|capability| capability.name == name);
    let conversions = contract.conversions(&is_used, &module_of)?;
    fs::write(Path::new(&output).join("bindings.rs"), format!("{world}{MIRROR_TRAIT}{conversions}"))?;

    let mut code = String::new();
    for capability in capabilities {
        code += &format!("impl {}::Guest for Exported {{\n", module_of(&capability.name));
        for Function { name, parameters, result, gate_call } in capability.functions {
            code += &format!("fn {name}({parameters}) -> {result} {{ ");
            code += &format!("Stage::call(async |gate| gate.{gate_call}.await)");
            code += ".map_or_else(Refused::refused, Mirror::mirror) }\n";
        }
        code += "}\n";
    }
    Ok(fs::write(Path::new(&output).join("capabilities.rs"), code)?)
}

/// Where the broker's bindings have an interface.
fn module_of(interface: &str) -> String {
    match interface {
        "types" => "inquest_contract::interfaces::types".to_owned(),
        _ => format!("crate::bindings::exports::inquest::plugin::{interface}"),
    }
}
