//! Reads `wit/`, and spells its functions and types as Rust.

use std::path::Path;

use anyhow::{Context, Result, bail};
use heck::ToUpperCamelCase;
use wit_bindgen_rust::to_rust_ident;
use wit_parser::{InterfaceId, PackageId, Resolve, Type, TypeDefKind, TypeId, TypeOwner, WorldItem};

/// Gives the Rust module that holds an interface's types, from the interface's name in snake_case.
pub(crate) type ModuleOf<'a> = &'a dyn Fn(&str) -> String;

pub struct Contract {
    pub(crate) resolve: Resolve,
    pub(crate) package: PackageId,
}

/// An interface that a stage must be granted.
pub struct Capability {
    /// In snake_case.
    pub name: String,
    /// Such as `inquest:plugin/search@1.1.0`.
    pub full_name: String,
    pub functions: Vec<Function>,
}

/// The pieces of a Rust method that implements one function.
pub struct Function {
    pub name: String,
    /// Such as `path: String, line: u32`.
    pub parameters: String,
    pub result: String,
    /// The call on the gate, such as `search_read(path.mirror(), line.mirror())`.
    pub gate_call: String,
}

impl Contract {
    /// Also tells cargo to run the build script again when the folder changes.
    pub fn read(folder: &Path) -> Result<Self> {
        println!("cargo::rerun-if-changed={}", folder.display());
        let mut resolve = Resolve::new();
        let (package, _) = resolve.push_dir(folder)?;
        Ok(Self { resolve, package })
    }

    pub fn version(&self) -> Result<String> {
        let version = self.resolve.packages[self.package].name.version.as_ref();
        Ok(version.context("the contract has no version")?.to_string())
    }

    /// The interfaces of the world `capabilities` that have functions, except `log`, which needs no grant.
    pub fn capabilities(&self, module_of: ModuleOf) -> Result<Vec<Capability>> {
        let world = self.resolve.packages[self.package].worlds.get("capabilities");
        let world = &self.resolve.worlds[*world.context("the contract has no world `capabilities`")?];
        let mut capabilities = Vec::new();
        for import in world.imports.values() {
            let WorldItem::Interface { id, .. } = import else { continue };
            let name = self.name_of(*id);
            let mut functions = Vec::new();
            for function in self.resolve.interfaces[*id].functions.values() {
                functions.push(self.function(&name, function, module_of)?);
            }
            if name != "log" && !functions.is_empty() {
                let full_name = self.resolve.id_of(*id).context("a capability has no name")?;
                capabilities.push(Capability { name, full_name, functions });
            }
        }
        Ok(capabilities)
    }

    pub(crate) fn name_of(&self, interface: InterfaceId) -> String {
        to_rust_ident(self.resolve.interfaces[interface].name.as_deref().unwrap_or_default())
    }

    fn function(
        &self,
        interface: &str,
        function: &wit_parser::Function,
        module_of: ModuleOf,
    ) -> Result<Function> {
        let mut parameters = Vec::new();
        let mut arguments = Vec::new();
        for parameter in &function.params {
            let name = to_rust_ident(&parameter.name);
            parameters.push(format!("{name}: {}", self.spell(Some(parameter.ty), module_of)?));
            arguments.push(format!("{name}.mirror()"));
        }
        let name = to_rust_ident(&function.name);
        Ok(Function {
            parameters: parameters.join(", "),
            result: self.spell(function.result, module_of)?,
            gate_call: format!("{interface}_{name}({})", arguments.join(", ")),
            name,
        })
    }

    fn spell(&self, wit_type: Option<Type>, module_of: ModuleOf) -> Result<String> {
        let id = match wit_type {
            None => return Ok("()".to_owned()),
            Some(Type::String) => return Ok("String".to_owned()),
            Some(Type::Id(id)) => id,
            Some(Type::S32) => return Ok("i32".to_owned()),
            Some(Type::S64) => return Ok("i64".to_owned()),
            Some(plain) => return Ok(format!("{plain:?}").to_lowercase()),
        };
        let spell = |inner: Option<Type>| self.spell(inner, module_of);
        Ok(match &self.resolve.types[id].kind {
            TypeDefKind::Type(alias) => spell(Some(*alias))?,
            TypeDefKind::List(item) => format!("Vec<{}>", spell(Some(*item))?),
            TypeDefKind::Option(item) => format!("Option<{}>", spell(Some(*item))?),
            TypeDefKind::Result(result) => format!("Result<{}, {}>", spell(result.ok)?, spell(result.err)?),
            TypeDefKind::Record(_) | TypeDefKind::Enum(_) | TypeDefKind::Variant(_) => {
                self.path_of(id, module_of)?
            }
            other => {
                bail!("a capability cannot use a {}; use a record, an enum or a variant", other.as_str())
            }
        })
    }

    /// The Rust path of a record, an enum or a variant.
    pub(crate) fn path_of(&self, id: TypeId, module_of: ModuleOf) -> Result<String> {
        let definition = &self.resolve.types[id];
        let (TypeOwner::Interface(owner), Some(name)) = (definition.owner, &definition.name) else {
            bail!("a type of the contract is outside every interface; move it into one");
        };
        Ok(format!("{}::{}", module_of(&self.name_of(owner)), name.to_upper_camel_case()))
    }
}
