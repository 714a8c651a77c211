//! Makes a component whose one function returns a fixed string.

use anyhow::Result;
use wasm_encoder::{
    CanonicalOption, CodeSection, ComponentBuilder, ComponentExportKind, ComponentValType, ConstExpr,
    DataSection, ExportKind, ExportSection, Function, FunctionSection, MemorySection, MemoryType, Module,
    PrimitiveValType, TypeSection, ValType,
};

const PAGE: usize = 1 << 16;

pub(crate) fn component(function: &str, text: &str) -> Result<Vec<u8>> {
    let mut component = ComponentBuilder::default();
    let module = component.core_module(None, &module(text)?);
    let instance = component.core_instantiate(None, module, []);
    let memory = component.core_alias_export(None, instance, "memory", ExportKind::Memory);
    let get = component.core_alias_export(None, instance, "get", ExportKind::Func);
    let (signature, mut encoder) = component.type_function(None);
    encoder.params::<_, ComponentValType>([]).result(Some(PrimitiveValType::String.into()));
    let lifted =
        component.lift_func(None, get, signature, [CanonicalOption::UTF8, CanonicalOption::Memory(memory)]);
    component.export(function, ComponentExportKind::Func, lifted, None);
    Ok(component.finish())
}

/// Its memory starts with the text's address and length, and `get` returns the address of that pair.
fn module(text: &str) -> Result<Module> {
    let bytes = [&8u32.to_le_bytes(), &u32::try_from(text.len())?.to_le_bytes(), text.as_bytes()].concat();
    let (mut types, mut get) = (TypeSection::new(), Function::new([]));
    types.ty().function([], [ValType::I32]);
    get.instructions().i32_const(0).end();
    let minimum = bytes.len().div_ceil(PAGE) as u64;
    let memory = MemoryType { minimum, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let mut module = Module::new();
    module
        .section(&types)
        .section(FunctionSection::new().function(0))
        .section(MemorySection::new().memory(memory))
        .section(ExportSection::new().export("memory", ExportKind::Memory, 0).export(
            "get",
            ExportKind::Func,
            0,
        ))
        .section(CodeSection::new().function(&get))
        .section(DataSection::new().active(0, &ConstExpr::i32_const(0), bytes));
    Ok(module)
}
