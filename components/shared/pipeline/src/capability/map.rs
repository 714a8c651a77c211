//! The `map` capability.

use super::gate::{CallResult, Gate};
use super::{Capability, Lookup};
use crate::map::{Listing, Part, Request};

impl Gate {
    pub async fn map_ask(&mut self, requests: Vec<Request>) -> CallResult<Vec<Option<Listing>>> {
        self.broker.admit(Capability::Map)?;
        let found = self.look_up(Lookup::Map(requests)).await;
        Ok(found.and_then(|listings| self.broker.show_names(listings)))
    }

    pub async fn map_parts(
        &mut self,
        repository: String,
        folder: String,
        with_uses: bool,
    ) -> CallResult<Vec<Part>> {
        self.broker.admit(Capability::Map)?;
        let found = self.look_up(Lookup::Parts { repository, folder, with_uses }).await;
        Ok(found.and_then(|parts| self.broker.show_names(parts)))
    }
}
