//! A preset's text, and where it came from.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use inquest_pipeline::Preset;
use inquest_pipeline::preset::Stage;

use crate::settings::read_text;

#[derive(Clone)]
pub struct PresetSource {
    pub name: String,
    /// `None` for one that is built in.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl PresetSource {
    pub fn parse(&self) -> Result<Preset> {
        Preset::parse(&self.name, &self.text).map_err(|refusal| anyhow!("{}, {refusal}", self.place()))
    }

    /// What finds it again, from any folder.
    pub(crate) fn reference(&self) -> String {
        self.path.as_ref().map_or(self.name.clone(), |path| path.display().to_string())
    }

    /// What its relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Where one of its stages is, for a message.
    pub fn at(&self, stage: &Stage) -> String {
        format!("{}, line {}: stage `{}`", self.place(), stage.line, stage.name)
    }

    fn place(&self) -> String {
        format!("preset {}", self.reference())
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, text: read_text(path)?, path: Some(std::path::absolute(path)?) })
    }
}
