//! The plugins in `tests/guests`, built from source.

use std::path::Path;
use std::sync::LazyLock;

use inquest_toolchain::{Built, Toolchain};

pub static TOOLCHAIN: LazyLock<Toolchain> = LazyLock::new(|| {
    Toolchain::prepare(Path::new(env!("CARGO_TARGET_TMPDIR")), &|note| eprintln!("{note}")).unwrap()
});

pub fn guest(name: &str) -> &'static Path {
    const PACKAGES: [&str; 7] = [
        "test-empty",
        "test-old-agent",
        "test-old-chunker",
        "test-prowler",
        "test-snoop",
        "test-splitter",
        "test-unruly",
    ];
    static PLUGINS: LazyLock<Vec<Built>> = LazyLock::new(|| TOOLCHAIN.build(&PACKAGES).unwrap());
    &PLUGINS.iter().find(|built| built.path.ends_with(format!("test-{name}.wasm"))).unwrap().path
}
