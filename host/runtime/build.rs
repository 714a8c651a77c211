//! Writes the conversions of the contract's types, and binds each capability to the gate.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;
use inquest_glue::{Contract, Function, MIRROR_TRAIT};

fn main() -> Result<()> {
    let contract = Contract::read(Path::new("../../wit"))?;
    let output = env::var("OUT_DIR")?;
    let conversions = contract.conversions(&|_| true, &module_of)?;
    fs::write(Path::new(&output).join("conversions.rs"), format!("{MIRROR_TRAIT}{conversions}"))?;

    let mut code = String::new();
    for capability in contract.capabilities(&module_of)? {
        code += &format!("impl {}::Host for State {{\n", module_of(&capability.name));
        for Function { name, parameters, result, gate_call } in capability.functions {
            code += &format!("async fn {name}(&mut self, {parameters}) -> wasmtime::Result<{result}> ");
            code += &format!("{{ Ok(self.gate.{gate_call}.await?.mirror()) }}\n");
        }
        code += "}\n";
    }
    Ok(fs::write(Path::new(&output).join("capabilities.rs"), code)?)
}

/// Where wasmtime's bindings have an interface.
fn module_of(interface: &str) -> String {
    match interface {
        "chunking" | "mapping" => format!("crate::bindings::chunker::exports::inquest::plugin::{interface}"),
        _ => format!("crate::bindings::plugin::inquest::plugin::{interface}"),
    }
}
