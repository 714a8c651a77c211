//! Keeps compiled components on disk, since compiling the chunker takes seconds.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use wasmtime::Engine;
use wasmtime::component::Component;
use xxhash_rust::xxh3::Xxh3;

/// Entries this old are removed whenever a new one is written. One still in use is just compiled again.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The cache only saves time: an entry that is missing, damaged or unwritable is no error.
pub(crate) fn load(
    engine: &Engine,
    dir: &Path,
    digest: &str,
    bytes: &dyn Fn() -> Vec<u8>,
) -> wasmtime::Result<Component> {
    let mut settings = Xxh3::new();
    engine.precompile_compatibility_hash().hash(&mut settings);
    let path = dir.join(format!("{digest}-{:016x}.cwasm", settings.finish()));
    if let Ok(component) = read(engine, &path, map) {
        return Ok(component);
    }
    // Processes that start together would each compile it. All but one wait, and read its result.
    let lock = fs::create_dir_all(dir).and_then(|()| File::create(path.with_extension("lock")));
    if lock.as_ref().is_ok_and(|lock| lock.lock().is_ok())
        && let Ok(component) = read(engine, &path, map)
    {
        return Ok(component);
    }
    let component = Component::from_binary(engine, &bytes())?;
    let _ = write(dir, &path, &component.serialize()?);
    Ok(component)
}

/// A file on a `noexec` mount cannot be mapped to run, so its code is then copied into memory.
#[allow(unsafe_code)]
fn read(
    engine: &Engine,
    path: &Path,
    map: unsafe fn(&Engine, &Path) -> wasmtime::Result<Component>,
) -> wasmtime::Result<Component> {
    let expected = fs::read_to_string(path.with_extension("sum"))?;
    wasmtime::ensure!(checksum(File::open(path)?)? == expected, "damaged");
    // SAFETY: this is native code that `write` saved in the user's own cache, and the checksum shows
    // that it is whole. It stays so while mapped, because entries are replaced and never edited.
    unsafe { map(engine, path).or_else(|_| Component::deserialize(engine, fs::read(path)?)) }
}

/// # Safety
/// The file must be code that wasmtime compiled, and must not change.
#[allow(unsafe_code)]
unsafe fn map(engine: &Engine, path: &Path) -> wasmtime::Result<Component> {
    // SAFETY: the caller's promise is the one that wasmtime asks for.
    unsafe { Component::deserialize_file(engine, path) }
}

fn write(dir: &Path, path: &Path, code: &[u8]) -> io::Result<()> {
    for old in fs::read_dir(dir)?.flatten() {
        if old
            .metadata()
            .and_then(|m| m.modified())
            .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
        {
            let _ = fs::remove_file(old.path());
        }
    }
    for (path, content) in [(path.to_owned(), code), (path.with_extension("sum"), checksum(code)?.as_bytes())]
    {
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(content)?;
        file.persist(path)?;
    }
    Ok(())
}

fn checksum(mut source: impl Read) -> io::Result<String> {
    let (mut hasher, mut buffer) = (Xxh3::new(), vec![0; 1 << 17]);
    loop {
        match source.read(&mut buffer)? {
            0 => return Ok(format!("{:016x}", hasher.digest())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

#[test]
fn an_entry_that_cannot_be_mapped_to_run_is_still_read() {
    const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";
    let engine = Engine::default();
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("empty.cwasm");
    write(dir.path(), &path, &engine.precompile_component(EMPTY_COMPONENT).unwrap()).unwrap();
    assert!(read(&engine, &path, |_, _| wasmtime::bail!("Permission denied")).is_ok());
}
