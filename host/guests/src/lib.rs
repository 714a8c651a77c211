//! The built-in components, built from source and embedded. Only the binary depends on this crate.

use inquest_runtime::{Embedded, Guests, Pack};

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
    common_pack: embed!("chunker-common"),
    packs: &[
        Pack { component: embed!("chunker-c"), languages: &["c", "cpp"] },
        Pack { component: embed!("chunker-csharp"), languages: &["csharp"] },
        Pack {
            component: embed!("chunker-javascript"),
            languages: &["javascript", "svelte", "tsx", "typescript", "vue"],
        },
        Pack { component: embed!("chunker-jvm"), languages: &["java", "kotlin", "scala"] },
        Pack { component: embed!("chunker-mobile"), languages: &["dart", "objc", "swift"] },
        Pack { component: embed!("chunker-others"), languages: &["elixir", "haskell", "r", "zig"] },
        Pack { component: embed!("chunker-rust"), languages: &["rust"] },
        Pack { component: embed!("chunker-scripts"), languages: &["lua", "php", "ruby"] },
        Pack { component: embed!("chunker-shell"), languages: &["bash", "protobuf", "terraform"] },
    ],
    agents: [embed!("navigator"), embed!("analyst"), embed!("critic"), embed!("synthesiser")],
    edge: embed!("edge"),
    broker: embed!("broker"),
    seal: embed!("seal"),
    relay: embed!("relay"),
    library: embed!("library"),
};
