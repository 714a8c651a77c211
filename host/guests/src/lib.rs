//! The built-in components, built from source and embedded. Only the binary depends on this crate.

use inquest_runtime::{Embedded, Guests};

macro_rules! embed {
    ($name:literal) => {
        Embedded {
            name: $name,
            digest: env!(concat!($name, "_digest")),
            deflated: include_bytes!(concat!(env!("OUT_DIR"), "/", env!(concat!($name, "_digest")))),
        }
    };
}

pub static GUESTS: Guests = Guests {
    chunker: embed!("chunker"),
    agents: [embed!("navigator"), embed!("analyst"), embed!("critic"), embed!("synthesiser")],
    edge: embed!("edge"),
    broker: embed!("broker"),
    seal: embed!("seal"),
};
