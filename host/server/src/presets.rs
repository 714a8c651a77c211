//! Keeps each preset loaded until its file changes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use inquest_engine::{Engine, Fault, ReadyPreset};

/// By name, with the text that each was loaded from.
type Loaded = HashMap<String, (String, Arc<ReadyPreset>)>;

#[derive(Default)]
pub(crate) struct Presets(Mutex<Loaded>);

impl Presets {
    /// `name` comes from a caller, so it is never taken for a file.
    pub async fn ready(&self, engine: &Engine, name: Option<&str>) -> Result<Arc<ReadyPreset>> {
        let source = engine.named_preset(name)?;
        if let Some((_, ready)) = self.loaded().get(&source.name).filter(|(text, _)| *text == source.text) {
            return Ok(ready.clone());
        }
        let ready =
            engine.load_preset(&source).await.map_err(|error| Fault::Invalid(format!("{error:#}")))?;
        let ready = Arc::new(ready);
        self.loaded().insert(source.name, (source.text, ready.clone()));
        Ok(ready)
    }

    fn loaded(&self) -> MutexGuard<'_, Loaded> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
