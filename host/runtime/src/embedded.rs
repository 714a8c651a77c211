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

/// The chunker, with the grammars of a few languages.
pub struct Pack {
    pub component: Embedded,
    pub languages: &'static [&'static str],
}

/// All the built-in components.
pub struct Guests {
    /// The chunker for every language that is in no other pack.
    pub common_pack: Embedded,
    pub packs: &'static [Pack],
    /// Each is named after its role.
    pub agents: [Embedded; 4],
    /// The parts that a Spin edge has beside its agents.
    pub edge: Embedded,
    pub broker: Embedded,
    pub seal: Embedded,
    pub relay: Embedded,
    pub library: Embedded,
}

impl Guests {
    pub fn chunker(&self, language: &str) -> &Embedded {
        let pack = self.packs.iter().find(|pack| pack.languages.contains(&language));
        pack.map_or(&self.common_pack, |pack| &pack.component)
    }

    pub fn agent(&self, role: Role) -> Option<&Embedded> {
        self.agents.iter().find(|agent| agent.name == role.to_string())
    }
}
