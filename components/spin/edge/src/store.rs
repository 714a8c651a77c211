//! Values of a known format, in Spin's key-value store.

use inquest_spin::Refusal;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spin_sdk::key_value;

/// Every value is `{"format": FORMAT, "value": …}`.
const FORMAT: u64 = 1;

pub struct Store(key_value::Store);

impl Store {
    pub fn open() -> Result<Self, Refusal> {
        Ok(Self(key_value::Store::open_default()?))
    }

    pub fn keys(&self) -> Result<Vec<String>, Refusal> {
        Ok(self.0.get_keys()?)
    }

    pub fn delete(&self, key: &str) -> Result<(), Refusal> {
        Ok(self.0.delete(key)?)
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Refusal> {
        let Some(bytes) = self.0.get(key)? else { return Ok(None) };
        let damaged = |error| Refusal::set_up(format!("the stored value `{key}` is damaged: {error}"));
        let mut stored: serde_json::Map<String, Value> = serde_json::from_slice(&bytes).map_err(damaged)?;
        if stored.get("format").and_then(Value::as_u64) > Some(FORMAT) {
            return Err(Refusal::set_up("a later version of Inquest stored that; upgrade this edge"));
        }
        serde_json::from_value(stored.remove("value").unwrap_or_default()).map(Some).map_err(damaged)
    }

    pub fn set(&self, key: &str, value: &(impl Serialize + ?Sized)) -> Result<(), Refusal> {
        Ok(self.0.set(key, json!({ "format": FORMAT, "value": value }).to_string().as_bytes())?)
    }
}
