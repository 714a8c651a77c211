//! The tables of rules, and the packs that they are built into.

mod bash;
mod by_facts;
mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod markdown;
pub mod packs;
mod php;
mod prelude;
mod python;
mod ruby;
mod rust;
mod scala;
mod swift;
