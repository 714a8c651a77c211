//! Reads a plugin's file, and says what to change when its interfaces do not fit.

use std::path::Path;

use inquest_pipeline::capability::Capability;
use sha2::{Digest, Sha256};
use wasmtime::component::Component;

use crate::error::Error;
use crate::version::{Fit, VERSION, fit};

const PACKAGE: &str = "inquest:plugin/";
const FRESH_WIT: &str = "the WIT that `inquest plugin new` writes";

/// A plugin's bytes, read once, so that what is hashed is what runs.
pub struct PluginFile {
    pub(crate) name: String,
    bytes: Vec<u8>,
    sha256: String,
}

impl PluginFile {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let bytes =
            std::fs::read(path).map_err(|cause| Error::Unreadable { path: path.to_owned(), cause })?;
        let sha256 = format!("{:x}", Sha256::digest(&bytes));
        let name = path.display().to_string();
        if bytes.starts_with(b"\0asm\x01\0\0\0") {
            return Err(Error::CoreModule { name });
        }
        Ok(Self { name, bytes, sha256 })
    }

    /// Refuses a file that does not have the digest `sha256`, if that is given.
    pub fn ensure_pinned(&self, sha256: Option<&str>) -> Result<(), Error> {
        if !self.matches(sha256) {
            return Err(Error::WrongDigest { path: self.name.clone().into(), actual: self.sha256.clone() });
        }
        Ok(())
    }

    pub fn sha256(&self) -> &str {
        &self.sha256
    }

    /// Whether it has the digest that is pinned, if one is.
    pub fn matches(&self, pinned: Option<&str>) -> bool {
        pinned.is_none_or(|pinned| pinned.eq_ignore_ascii_case(&self.sha256))
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// What a component imports and exports, by names such as `inquest:plugin/agent@1.1.0`.
pub struct Interfaces {
    pub imports: Vec<String>,
    pub exports: Vec<String>,
}

impl Interfaces {
    pub(crate) fn of(component: &Component) -> Self {
        let (shape, engine) = (component.component_type(), component.engine());
        Self {
            imports: shape.imports(engine).map(|(name, _)| name.to_owned()).collect(),
            exports: shape.exports(engine).map(|(name, _)| name.to_owned()).collect(),
        }
    }

    pub fn is_chunker(&self) -> bool {
        self.exports_own("chunking") && !self.exports_own("agent")
    }

    /// The capabilities that it imports. It need not call them all.
    pub fn capabilities(&self) -> Vec<Capability> {
        let imported = |capability: &Capability| {
            self.imports.iter().filter_map(|name| own(name)).any(|(name, _)| name == capability.to_string())
        };
        Capability::ALL.iter().copied().filter(imported).collect()
    }

    fn exports_own(&self, interface: &str) -> bool {
        self.exports.iter().filter_map(|name| own(name)).any(|(name, _)| name == interface)
    }

    /// What to change so that it links as `wanted`, which is `agent` or `chunking`.
    pub(crate) fn advice(&self, wanted: &str, cause: &wasmtime::Error) -> String {
        if !self.exports_own(wanted) {
            return self.missing_export(wanted);
        }
        let mut versions = self.exports.iter().chain(&self.imports).filter_map(|name| Some(own(name)?.1));
        if let Some(other) = versions.find(|version| fit(version, VERSION) != Fit::Supported) {
            let upgrade = if fit(other, VERSION) == Fit::TooNew { "upgrade Inquest, or " } else { "" };
            return format!("it was built for version {other}; {upgrade}rebuild it with {FRESH_WIT}");
        }
        if wanted == "chunking" && !self.imports.is_empty() {
            return format!(
                "it imports {}, and a chunker may import nothing; build it without WASI, \
                 as Rust does for wasm32-unknown-unknown",
                self.imports[0]
            );
        }
        // wasmtime names the import that it could not satisfy.
        let message = cause.to_string();
        match self.imports.iter().find(|name| own(name).is_none() && message.contains(&format!("`{name}`"))) {
            Some(name) => format!(
                "it imports {name}, which Inquest does not provide; build it without that, \
                 since an agent may import only Inquest's capabilities and the base of WASI 0.2"
            ),
            None => other_contract(cause),
        }
    }

    fn missing_export(&self, wanted: &str) -> String {
        if self.is_chunker() {
            return "it is a chunker, not an agent; name it under [[chunker]] in config.toml".to_owned();
        }
        if self.exports_own("agent") {
            return "it is an agent, not a chunker; name it in a preset's [[stage]]".to_owned();
        }
        let exports = if self.exports.is_empty() { "nothing".to_owned() } else { self.exports.join(", ") };
        let call = if wanted == "agent" { "export_agent!" } else { "export_chunker!" };
        format!(
            "it exports {exports}, not {PACKAGE}{wanted}@{VERSION}; export that from its world, \
             or in Rust call `{call}`"
        )
    }
}

/// What to change when a plugin has the right interfaces with the wrong types.
pub(crate) fn other_contract(cause: &wasmtime::Error) -> String {
    format!("its copy of the contract differs ({cause:#}); rebuild it with {FRESH_WIT}")
}

/// The interface and the version, if the name is one from Inquest's package.
fn own(name: &str) -> Option<(&str, &str)> {
    let rest = name.strip_prefix(PACKAGE)?;
    Some(rest.split_once('@').unwrap_or((rest, "none")))
}
