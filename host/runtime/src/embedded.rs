//! Components that are part of the binary. Only the binary holds their bytes, and it hands them to the crates
//! that need them, so that a change to an agent rebuilds none of those.

use inquest_pipeline::preset::Role;

pub struct Embedded {
    pub name: &'static str,
    /// Changes whenever the component does, so that nothing need hash it at run time.
    pub digest: &'static str,
    /// The component, compressed with DEFLATE.
    pub deflated: &'static [u8],
}

impl Embedded {
    pub fn bytes(&self) -> Vec<u8> {
        miniz_oxide::inflate::decompress_to_vec(self.deflated).expect("the build compressed it")
    }
}

/// All the built-in components.
pub struct Guests {
    pub chunker: Embedded,
    /// Each is named after its role.
    pub agents: [Embedded; 4],
    /// The parts that a Spin edge has beside its agents.
    pub edge: Embedded,
    pub broker: Embedded,
    pub seal: Embedded,
}

impl Guests {
    pub fn agent(&self, role: Role) -> Option<&Embedded> {
        self.agents.iter().find(|agent| agent.name == role.to_string())
    }
}
