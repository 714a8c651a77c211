//! The built-in components, built from source and embedded.

/// An embedded component.
pub struct Guest {
    pub name: &'static str,
    pub bytes: &'static [u8],
    /// Changes whenever the bytes do, so that nothing need hash them at run time.
    pub digest: &'static str,
}

macro_rules! guest {
    ($name:literal) => {
        Guest {
            name: $name,
            bytes: include_bytes!(env!(concat!($name, "_path"))),
            digest: env!(concat!($name, "_digest")),
        }
    };
}

pub static CHUNKER: Guest = guest!("chunker");

pub static AGENTS: [Guest; 4] =
    [guest!("navigator"), guest!("analyst"), guest!("critic"), guest!("synthesiser")];

/// The parts that a Spin edge has beside its agents.
pub static EDGE: Guest = guest!("edge");
pub static BROKER: Guest = guest!("broker");
pub static SEAL: Guest = guest!("seal");
