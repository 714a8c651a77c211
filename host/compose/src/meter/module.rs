//! Gives a core module its fuel, and a maximum for each of its memories and tables.
//!
//! The meter's globals come after the module's own, so no index moves and none of its code can name them.

use anyhow::{Result, ensure};
use wasm_encoder::{
    CodeSection, ConstExpr, Encode, GlobalType, MemorySection, MemoryType, Module, RawSection, RefType,
    SectionId, TableSection, TableType, ValType,
};
use wasmparser::{
    BinaryReader, MemorySectionReader, Parser, Payload, TableInit, TableSectionReader, TypeRef,
};

use super::code::Meter;

/// All that a 32-bit memory can have.
const MOST_PAGES: u64 = 1 << 16;

/// What each module gets.
pub struct Share {
    pub fuel: i64,
    /// How much each memory and each table may grow.
    pub more_pages: u64,
    pub more_entries: u64,
}

pub fn rewrite(bytes: &[u8], share: &Share) -> Result<Vec<u8>> {
    let mut module = Module::new();
    let mut meter = Meter { imported_functions: 0, fuel: 0 };
    let mut has_meter = false;
    let mut code = CodeSection::new();
    let mut functions = 0;
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        let section = payload
            .as_section()
            .map(|(id, range)| RawSection { id, data: &bytes[range.start as usize..range.end as usize] });
        if !has_meter && section.is_some_and(|section| comes_after_globals(section.id)) {
            module.section(&RawSection { id: SectionId::Global as u8, data: &with_meter(&[0], share.fuel)? });
            has_meter = true;
        }
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    match import?.ty {
                        TypeRef::Func(_) | TypeRef::FuncExact(_) => meter.imported_functions += 1,
                        TypeRef::Global(_) => meter.fuel += 1,
                        _ => {}
                    }
                }
            }
            Payload::TableSection(tables) => {
                module.section(&capped_tables(tables, share.more_entries)?);
                continue;
            }
            Payload::MemorySection(memories) => {
                module.section(&capped_memories(memories, share.more_pages)?);
                continue;
            }
            Payload::GlobalSection(globals) => {
                meter.fuel += globals.count();
                let data = with_meter(section.map_or(&[], |section| section.data), share.fuel)?;
                module.section(&RawSection { id: SectionId::Global as u8, data: &data });
                has_meter = true;
                continue;
            }
            Payload::CodeSectionStart { count, .. } if count > 0 => {
                functions = count;
                continue;
            }
            Payload::CodeSectionEntry(body) => {
                code.raw(&meter.instrument(&body)?);
                if code.len() == functions {
                    module.section(&code);
                }
            }
            // These name places in the code, which has moved.
            Payload::CustomSection(custom)
                if custom.name().starts_with(".debug") || custom.name().starts_with("metadata.code") =>
            {
                continue;
            }
            _ => {}
        }
        if let Some(section) = section {
            module.section(&section);
        }
    }
    Ok(module.finish())
}

fn comes_after_globals(id: u8) -> bool {
    (SectionId::Export as u8..=SectionId::DataCount as u8).contains(&id)
}

/// A section of globals with two more: the fuel that is left, and room for a length.
fn with_meter(globals: &[u8], fuel: i64) -> Result<Vec<u8>> {
    let mut reader = BinaryReader::new(globals, 0);
    let mut data = Vec::new();
    (reader.read_var_u32()? + 2).encode(&mut data);
    data.extend(reader.read_bytes(reader.bytes_remaining())?);
    for (val_type, start) in
        [(ValType::I64, ConstExpr::i64_const(fuel)), (ValType::I32, ConstExpr::i32_const(0))]
    {
        GlobalType { val_type, mutable: true, shared: false }.encode(&mut data);
        start.encode(&mut data);
    }
    Ok(data)
}

fn capped_memories(memories: MemorySectionReader, more_pages: u64) -> Result<MemorySection> {
    let mut section = MemorySection::new();
    for memory in memories {
        let memory = memory?;
        let is_plain = !memory.memory64 && !memory.shared && memory.page_size_log2.is_none();
        ensure!(is_plain, "an edge can limit only plain 32-bit memories; build it for wasm32");
        let maximum = Some(memory.maximum.unwrap_or(MOST_PAGES).min(memory.initial + more_pages));
        section.memory(MemoryType {
            minimum: memory.initial,
            maximum,
            memory64: false,
            shared: false,
            page_size_log2: None,
        });
    }
    Ok(section)
}

fn capped_tables(tables: TableSectionReader, more_entries: u64) -> Result<TableSection> {
    let mut section = TableSection::new();
    for table in tables {
        let wasmparser::Table { ty, init } = table?;
        let is_plain = ty.element_type == wasmparser::RefType::FUNCREF
            && matches!(init, TableInit::RefNull)
            && !ty.table64
            && !ty.shared;
        ensure!(is_plain, "an edge can limit only plain tables of functions; build it for wasm32");
        let maximum = Some(ty.maximum.unwrap_or(u64::MAX).min(ty.initial + more_entries));
        section.table(TableType {
            element_type: RefType::FUNCREF,
            minimum: ty.initial,
            maximum,
            table64: false,
            shared: false,
        });
    }
    Ok(section)
}
