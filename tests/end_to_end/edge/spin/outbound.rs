//! Sends the component's requests, to the allowed hosts alone.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use http_body_util::{BodyExt, Full};
use hyper::{Request, Response};
use reqwest::Url;
use wasmtime_wasi_http::{Error, RequestOptions, WasiBody, WasiHttpHooks};

type Pending<T> = Box<dyn Future<Output = Result<T, Error>> + Send>;

#[derive(Clone)]
pub struct Outbound {
    allowed: Vec<Url>,
    client: reqwest::Client,
    /// The address of each component, by its name for chaining.
    chained: BTreeMap<String, String>,
    called: Arc<Mutex<Vec<String>>>,
}

impl Outbound {
    pub fn new(
        allowed: &[String],
        chained: BTreeMap<String, String>,
        called: Arc<Mutex<Vec<String>>>,
    ) -> Self {
        let allowed = Vec::from_iter(allowed.iter().map(|host| Url::parse(host).unwrap()));
        assert!(allowed.iter().all(|host| host.path() == "/"), "Spin takes no path in {allowed:?}");
        let client = inquest_net::client_builder().no_proxy().build().unwrap();
        Self { allowed, client, chained, called }
    }

    async fn send(self, request: Request<WasiBody>) -> Result<Response<WasiBody>, Error> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string()).map_err(|_| Error::HttpRequestUriInvalid)?;
        self.called.lock().unwrap().push(url.to_string());
        if self.allowed.iter().all(|host| host.origin() != url.origin()) {
            return Err(Error::HttpRequestDenied);
        }
        let chained = self.chained.get(url.host_str().unwrap_or_default());
        let url = chained.map_or(url, |address| Url::parse(&format!("http://{address}/")).unwrap());
        let body = body.collect().await?.to_bytes();
        let sent = self.client.request(head.method, url).headers(head.headers).body(body).send().await;
        let reply = sent.map_err(|error| match error.is_connect() {
            true => Error::ConnectionRefused,
            false => Error::ConnectionTerminated,
        })?;
        let (status, headers) = (reply.status(), reply.headers().clone());
        let body = Full::new(reply.bytes().await.map_err(|_| Error::HttpResponseIncomplete)?);
        let mut response = Response::new(body.map_err(Error::from).boxed_unsync());
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        Ok(response)
    }
}

impl WasiHttpHooks for Outbound {
    fn send_request(
        &mut self,
        request: Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Pending<()>,
    ) -> Pending<(Response<WasiBody>, Pending<()>)> {
        let sent = self.clone().send(request);
        Box::new(async move { Ok((sent.await?, Box::new(async { Ok(()) }) as Pending<()>)) })
    }
}
