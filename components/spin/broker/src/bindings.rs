//! The generated side of the broker's world, and conversions between its types and those of `inquest_contract`.
#![allow(unsafe_code, reason = "generated bindings")]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));

pub struct Exported;

export!(Exported with_types_in self);
