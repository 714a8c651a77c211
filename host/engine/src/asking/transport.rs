//! Carries a stage's requests to its provider, and tells the user of each that is tried again.

use std::sync::Arc;
use std::time::Duration;

use inquest_models::{HttpRequest, HttpResponse, Retry, Transport, TransportError};
use inquest_net::Http;

use crate::event::{Event, Events};

pub(crate) struct StageTransport {
    pub http: Arc<Http>,
    pub stage: String,
    pub events: Events,
}

impl Transport for StageTransport {
    async fn send(&self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        self.http.send(request).await
    }

    async fn send_streaming(
        &self,
        request: HttpRequest,
        receive: &mut (dyn FnMut(&[u8]) + Send),
    ) -> Result<HttpResponse, TransportError> {
        self.http.send_streaming(request, receive).await
    }

    async fn sleep(&self, duration: Duration) {
        self.http.sleep(duration).await;
    }

    fn will_retry(&self, retry: Retry<'_>) {
        (self.events)(Event::Retrying { stage: &self.stage, retry });
    }
}
