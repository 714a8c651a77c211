//! As much of Spin as the edge uses, on wasmtime-wasi-http: a fresh instance for each request, with the
//! variables, the stores, the files and the outbound hosts that a `spin.toml` gives it.

mod interfaces;
mod manifest;
mod outbound;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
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
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxView, WasiView};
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
    folder: PathBuf,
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
        wasmtime_wasi::p2::add_to_linker_async(&mut linker).unwrap();
        wasmtime_wasi_http::p2::add_only_http_to_linker_async(&mut linker).unwrap();
        interfaces::add_to_linker(&mut linker).unwrap();
        Self {
            manifest,
            folder: folder.to_owned(),
            proxy: ProxyPre::new(linker.instantiate_pre(&component).unwrap()).unwrap(),
        }
    }

    /// For another build of the same component, which need not be compiled again.
    pub fn with_manifest(&self, manifest: &Path) -> Self {
        Self {
            manifest: Manifest::read(manifest),
            folder: manifest.with_file_name(""),
            proxy: self.proxy.clone(),
        }
    }

    /// Each component listens on a port of its own, which only chaining leads to if it is private.
    pub fn up(&self, variables: &[(&str, &str)], key_values: &KeyValues) -> Replica {
        // A component that computes holds its thread, and its caller needs another.
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build().unwrap();
        let bind =
            |(name, settings)| (name, settings, runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap());
        let components = Vec::from_iter(self.manifest.settings(variables).into_iter().map(bind));
        let addresses = BTreeMap::from_iter(components.iter().map(|(name, _, listener)| {
            (format!("{name}.spin.internal"), listener.local_addr().unwrap().to_string())
        }));
        let called = Arc::<Mutex<Vec<String>>>::default();
        for (_, settings, listener) in components {
            let outbound = Outbound::new(&settings.allowed_hosts, addresses.clone(), called.clone());
            runtime.spawn(self.serve(listener, Arc::new(settings), outbound, key_values.clone()));
        }
        let address = addresses[&format!("{}.spin.internal", self.manifest.public_component())].clone();
        Replica { client: Client { address, token: None }, called, _runtime: runtime }
    }

    fn serve(
        &self,
        listener: TcpListener,
        settings: Arc<Settings>,
        outbound: Outbound,
        key_values: KeyValues,
    ) -> impl Future<Output = ()> + use<> {
        let (proxy, folder) = (self.proxy.clone(), self.folder.clone());
        let service = service_fn(move |request| {
            let mut wasi = WasiCtx::builder();
            // Spin's loader gives a component one mount, the root, with a copy of each folder under it.
            if let [mount] = settings.files.as_slice() {
                assert_eq!(mount.destination, format!("/{}", mount.source));
                wasi.preopened_dir(&folder, "/", FsPerms::ReadOnly).unwrap();
            }
            let state = State {
                wasi: wasi.build(),
                http: WasiHttpCtx::new(),
                table: ResourceTable::new(),
                outbound: outbound.clone(),
                settings: settings.clone(),
                key_values: key_values.clone(),
            };
            handle(proxy.clone(), state, request)
        });
        async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone()));
            }
        }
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
