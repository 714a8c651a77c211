//! Finds the core modules of a component, at any depth, and shares the limits among them.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use wasm_encoder::{Component, ComponentSectionId, RawSection};
use wasmparser::{
    ComponentAlias, ComponentExternalKind, ComponentInstance, ComponentOuterAliasKind, ComponentTypeRef,
    Instance, Parser, Payload,
};

use super::allowance::Allowance;
use super::module::{self, Share};

const PAGES_PER_MB: u64 = 16;
/// As on the host.
const MOST_TABLE_ENTRIES: u64 = 1_000_000;

/// The same component, which traps once it has used up its allowance.
pub fn metered(component: &[u8], allowance: Allowance) -> Result<Vec<u8>> {
    let mut memories = Vec::new();
    let mut tables = Vec::new();
    for payload in Parser::new(0).parse_all(component) {
        match payload? {
            Payload::MemorySection(section) => {
                for memory in section {
                    memories.push(memory?.initial);
                }
            }
            Payload::TableSection(section) => {
                for table in section {
                    tables.push(table?.ty.initial);
                }
            }
            _ => {}
        }
    }
    let memory_mb = allowance.memory_mb;
    let more_pages = room_for_each(u64::from(memory_mb) * PAGES_PER_MB, &memories);
    let more_entries = room_for_each(MOST_TABLE_ENTRIES, &tables);
    let Some((more_pages, more_entries)) = more_pages.zip(more_entries) else {
        anyhow::bail!(
            "it needs more memory to start than its limit (`limits.memory_mb` = {memory_mb}); raise that"
        );
    };
    rewrite(component, &Share { fuel: allowance.fuel(), more_pages, more_entries })
}

/// How much each may grow, so that all of them together stay within the limit.
fn room_for_each(limit: u64, sizes: &[u64]) -> Option<u64> {
    let left = sizes.iter().try_fold(limit, |left, size| left.checked_sub(*size))?;
    Some(left / sizes.len().max(1) as u64)
}

fn rewrite(bytes: &[u8], share: &Share) -> Result<Vec<u8>> {
    let mut component = Component::new();
    let mut instantiated = HashSet::new();
    // How many modules and components the parser is inside of. They are rewritten whole.
    let mut depth = 0;
    for payload in Parser::new(0).parse_all(bytes) {
        let payload = payload?;
        let is_own = depth == 0;
        match payload {
            Payload::ModuleSection { .. } | Payload::ComponentSection { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            _ => {}
        }
        let Some((id, range)) = payload.as_section().filter(|_| is_own) else { continue };
        let data = &bytes[range.start as usize..range.end as usize];
        let data = match id {
            _ if id == ComponentSectionId::CoreModule as u8 => module::rewrite(data, share)?,
            _ if id == ComponentSectionId::Component as u8 => rewrite(data, share)?,
            _ => data.to_vec(),
        };
        ensure!(
            makes_no_second_instance(payload, &mut instantiated)?,
            "it may make two instances of one module, whose memory an edge cannot limit; build it as one module"
        );
        component.section(&RawSection { id, data: &data });
    }
    Ok(component.finish())
}

/// Each instance would get its module's whole share. So none may be made twice, or under another index.
fn makes_no_second_instance(
    payload: Payload,
    instantiated: &mut HashSet<(&'static str, u32)>,
) -> Result<bool> {
    let is_code = |kind| matches!(kind, ComponentExternalKind::Module | ComponentExternalKind::Component);
    let mut is_safe = true;
    match payload {
        Payload::InstanceSection(section) => {
            for instance in section {
                if let Instance::Instantiate { module_index, .. } = instance? {
                    is_safe &= instantiated.insert(("module", module_index));
                }
            }
        }
        Payload::ComponentInstanceSection(section) => {
            for instance in section {
                if let ComponentInstance::Instantiate { component_index, .. } = instance? {
                    is_safe &= instantiated.insert(("component", component_index));
                }
            }
        }
        Payload::ComponentAliasSection(section) => {
            for alias in section {
                is_safe &= match alias? {
                    ComponentAlias::InstanceExport { kind, .. } => !is_code(kind),
                    ComponentAlias::Outer { kind, .. } => !matches!(
                        kind,
                        ComponentOuterAliasKind::CoreModule | ComponentOuterAliasKind::Component
                    ),
                    ComponentAlias::CoreInstanceExport { .. } => true,
                };
            }
        }
        Payload::ComponentImportSection(section) => {
            for import in section {
                is_safe &=
                    !matches!(import?.ty, ComponentTypeRef::Module(_) | ComponentTypeRef::Component(_));
            }
        }
        Payload::ComponentExportSection(section) => {
            for export in section {
                is_safe &= !is_code(export?.kind);
            }
        }
        _ => {}
    }
    Ok(is_safe)
}
