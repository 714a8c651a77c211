//! As much of Spin as the edge uses, on wasmtime-wasi-http: a fresh instance for each request, with the
//! variables, the stores and the outbound hosts that a `spin.toml` gives it.

mod interfaces;
mod manifest;
mod outbound;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use wasmtime::component::{Component, Linker, ResourceTable};
use wasmtime::{Config, Engine, OptLevel, Store};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};
use wasmtime_wasi_http::p2::bindings::ProxyPre;
use wasmtime_wasi_http::p2::bindings::http::types::Scheme;
use wasmtime_wasi_http::p2::body::HyperOutgoingBody;
use wasmtime_wasi_http::{WasiHttpCtx, WasiHttpCtxView, WasiHttpView};

use crate::server::client::Client;
use manifest::{Manifest, Settings};
use outbound::Outbound;

pub type KeyValues = Arc<Mutex<BTreeMap<String, Vec<u8>>>>;

/// A manifest, and its component compiled.
pub struct Application {
    manifest: Manifest,
    proxy: ProxyPre<State>,
}

/// One replica. It stops when it is dropped.
pub struct Replica {
    pub client: Client,
    /// The URL of each request that it has made.
    pub called: Arc<Mutex<Vec<String>>>,
    _runtime: Runtime,
}

struct State {
    wasi: WasiCtx,
    http: WasiHttpCtx,
    table: ResourceTable,
    outbound: Outbound,
    settings: Arc<Settings>,
    key_values: KeyValues,
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl WasiHttpView for State {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { ctx: &mut self.http, table: &mut self.table, hooks: &mut self.outbound }
    }
}

impl Application {
    /// The manifest's `source` is looked for in `folder`.
    pub fn load(manifest: &Path, folder: &Path) -> Self {
        let manifest = Manifest::read(manifest);
        let engine = Engine::new(Config::new().cranelift_opt_level(OptLevel::None)).unwrap();
        let component = Component::from_file(&engine, folder.join(manifest.source())).unwrap();
        let mut linker = Linker::new(&engine);
        wasmtime_wasi_http::p2::add_to_linker_async(&mut linker).unwrap();
        interfaces::add_to_linker(&mut linker).unwrap();
        Self { manifest, proxy: ProxyPre::new(linker.instantiate_pre(&component).unwrap()).unwrap() }
    }

    pub fn up(&self, variables: &[(&str, &str)], key_values: &KeyValues) -> Replica {
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let client = Client { address: listener.local_addr().unwrap().to_string(), token: None };
        let settings = Arc::new(self.manifest.settings(variables));
        let outbound = Outbound::new(settings.allowed_hosts.clone());
        let (called, key_values, proxy) = (outbound.called.clone(), key_values.clone(), self.proxy.clone());
        let service = service_fn(move |request| {
            let state = State {
                wasi: WasiCtx::builder().build(),
                http: WasiHttpCtx::new(),
                table: ResourceTable::new(),
                outbound: outbound.clone(),
                settings: settings.clone(),
                key_values: key_values.clone(),
            };
            handle(proxy.clone(), state, request)
        });
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()));
            }
        });
        Replica { client, called, _runtime: runtime }
    }
}

/// A trap is an empty 500, as on Spin.
async fn handle(
    proxy: ProxyPre<State>,
    state: State,
    request: Request<Incoming>,
) -> hyper::http::Result<Response<HyperOutgoingBody>> {
    let (mut store, (sender, receiver)) =
        (Store::new(proxy.engine(), state), tokio::sync::oneshot::channel());
    let request = store.data_mut().http().new_incoming_request(Scheme::Http, request).unwrap();
    let out = store.data_mut().http().new_response_outparam(sender).unwrap();
    tokio::spawn(async move {
        let instance = proxy.instantiate_async(&mut store).await.unwrap();
        if let Err(trap) = instance.wasi_http_incoming_handler().call_handle(store, request, out).await {
            eprintln!("The edge trapped: {trap:?}");
        }
    });
    match receiver.await {
        Ok(Ok(response)) => Ok(response),
        _ => Response::builder()
            .status(500)
            .body(http_body_util::Empty::new().map_err(|never| match never {}).boxed_unsync()),
    }
}
