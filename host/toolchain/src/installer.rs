//! Runs the package managers that are present, installing into the user's cache.

use std::collections::BTreeMap;
use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use etcetera::BaseStrategy;

use crate::commands::{on_path, run};

pub const NO_DOWNLOAD: &str = "INQUEST_NO_DOWNLOAD";

/// Marks a folder whose installation ran to its end.
const COMPLETE: &str = ".complete";

/// A way to get a tool: its name for messages, and the attempt.
pub type Way<'a, T> = (&'a str, &'a dyn Fn() -> Result<T>);

pub struct Installer<'a> {
    dir: PathBuf,
    say: &'a dyn Fn(&str),
}

impl<'a> Installer<'a> {
    pub fn new(say: &'a dyn Fn(&str)) -> Result<Self> {
        let cache = etcetera::choose_base_strategy().context("no home folder; set HOME")?.cache_dir();
        Ok(Self { dir: cache.join("inquest/toolchain"), say })
    }

    /// The folder of a tool that was installed earlier.
    pub fn installed(&self, name: &str) -> Option<PathBuf> {
        Some(self.dir.join(name)).filter(|dir| dir.join(COMPLETE).exists())
    }

    /// A copy of a folder of files, at a path that depends only on what they hold. The path is part of the C
    /// compiler's flags, so a checkout that is moved or copied does not compile the grammars again.
    pub fn copy_of(&self, folder: &Path) -> Result<PathBuf> {
        let mut files = BTreeMap::new();
        for entry in folder.read_dir()? {
            let entry = entry?;
            files.insert(entry.file_name(), fs::read(entry.path())?);
        }
        let digest = xxhash_rust::xxh3::xxh3_64(&files.values().flatten().copied().collect::<Vec<u8>>());
        self.install(&format!("c-shim-{digest:016x}"), |copy| {
            fs::create_dir(copy)?;
            Ok(files.iter().try_for_each(|(name, bytes)| fs::write(copy.join(name), bytes))?)
        })
    }

    /// Tries each way in turn. If none works, the error ends with `remedy`.
    pub fn obtain<T>(&self, what: &str, remedy: &str, ways: &[Way<'_, T>]) -> Result<T> {
        if env::var(NO_DOWNLOAD).is_ok_and(|value| !matches!(value.as_str(), "" | "0")) {
            bail!("{what} is missing, and {NO_DOWNLOAD} forbids getting it. {remedy}");
        }
        let mut failures = String::new();
        for (name, attempt) in ways {
            match attempt() {
                Ok(tool) => {
                    (self.say)(&format!("{what} was missing, so it was installed with {name}"));
                    return Ok(tool);
                }
                Err(error) => failures += &format!("\n- {name}: {error:#}"),
            }
        }
        bail!("{what} is missing and could not be installed:{failures}\n{remedy}")
    }

    /// Has `fill` make the folder of a tool, unless another build has done so meanwhile.
    pub fn install(&self, name: &str, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        fs::create_dir_all(&self.dir).with_context(|| format!("creating {}", self.dir.display()))?;
        let lock = File::create(self.dir.join("install.lock"))?;
        lock.lock()?;
        let dir = self.dir.join(name);
        if self.installed(name).is_none() {
            if dir.exists() {
                fs::remove_dir_all(&dir)?;
            }
            fill(&dir)?;
            File::create(dir.join(COMPLETE))?;
            (self.say)(&format!("added {}", dir.display()));
        }
        Ok(dir)
    }
}

/// Installs conda-forge packages into `prefix` with whichever client is present.
pub fn conda(prefix: &Path, arguments: &[&str]) -> Result<()> {
    let client = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path);
    let mut command = Command::new(client.context("neither micromamba nor conda is on PATH")?);
    command.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
    run(command.arg(prefix).args(arguments)).map(drop)
}
