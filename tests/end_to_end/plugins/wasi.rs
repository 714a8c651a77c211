//! A guest that reaches through WASI for a variable, a folder and a socket that the test has set up.
//! The twin of each denial is the same guest on a host that grants it, which shows that it would notice.

use std::net::TcpListener;

use serde_json::Value;
use wasmtime::component::{Component, Linker, ResourceTable};
use wasmtime::{Engine, Store};
use wasmtime_wasi::{FsPerms, WasiCtx, WasiCtxBuilder, WasiCtxView, WasiView};

use super::{guest, last_stage, preset_with};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, column, verified_citations};

/// The stage's record, after a question whose output is the reply and nothing else.
fn in_inquest(user: &User, act: &str, target: &str) -> Value {
    let keys = format!("role = 'critic'\nsettings = {{ act = '{act}', target = '{target}' }}");
    let preset = preset_with(user, guest("prowler"), &keys);
    let output = user.command(&["ask", "--json", "--preset", &preset, QUESTION]).output().unwrap();
    assert!(!String::from_utf8_lossy(&output.stderr).contains("complained"));
    assert!(verified_citations(&serde_json::from_slice(&output.stdout).unwrap(), &user.cwd) > 0);
    last_stage(user, "guest")
}

fn denied(user: &User, act: &str, target: &str) -> Value {
    in_inquest(user, act, target)["output"]["critique"]["summary"].clone()
}

struct Lenient(WasiCtx, ResourceTable);

impl WasiView for Lenient {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.0, table: &mut self.1 }
    }
}

fn granted(wasi: &mut WasiCtxBuilder, act: &str, target: &str) -> String {
    let engine = Engine::default();
    let component = Component::from_file(&engine, guest("prowler")).unwrap();
    let mut linker = Linker::new(&engine);
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker).unwrap();
    let mut log = linker.instance("inquest:plugin/log@1.1.0").unwrap();
    log.func_new("write", |_, _, _, _| Ok(())).unwrap();
    let mut store = Store::new(&engine, Lenient(wasi.build(), ResourceTable::new()));
    let instance = linker.instantiate(&mut store, &component).unwrap();
    let reach = instance.get_typed_func::<(&str, &str), (String,)>(&mut store, "reach").unwrap();
    reach.call(&mut store, (act, target)).unwrap().0
}

#[test]
fn a_guest_sees_none_of_the_hosts_variables() {
    let mut user = shopkeeper();
    user.set("SHOP_SECRET", "swordfish");
    assert_eq!(denied(&user, "variable", "SHOP_SECRET"), "None");
    let seen = granted(WasiCtx::builder().env("SHOP_SECRET", "swordfish"), "variable", "SHOP_SECRET");
    assert_eq!(seen, "Some(\"swordfish\")");
}

#[test]
fn a_guest_has_no_folder_from_which_to_open_a_file() {
    let user = shopkeeper();
    assert_eq!(denied(&user, "folders", ""), "[]");
    let mut wasi = WasiCtx::builder();
    wasi.preopened_dir(&user.cwd, "shop", FsPerms::ReadOnly).unwrap();
    assert_eq!(granted(&mut wasi, "folders", ""), "[\"shop\"]");
}

#[test]
fn a_guest_cannot_connect_even_to_loopback() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let port = address.port().to_string();
    assert_eq!(denied(&shopkeeper(), "connect", &port), "Err(\"access-denied\")");
    assert!(listener.accept().is_err());

    let mut wasi = WasiCtx::builder();
    // A socket is bound to an unspecified address before it connects.
    wasi.allow_tcp(true)
        .socket_addr_check(move |to, _| Box::pin(async move { to == address || to.port() == 0 }));
    assert_eq!(granted(&mut wasi, "connect", &port), "Ok(())");
    listener.set_nonblocking(false).unwrap();
    assert!(listener.accept().is_ok());
}

#[test]
fn what_a_guest_prints_goes_to_the_trace_alone_and_a_flood_is_cut_short() {
    let user = shopkeeper();
    let logs = in_inquest(&user, "print", "2")["logs"].clone();
    assert_eq!(column(&logs, "level"), ["info", "info", "warn"]);
    assert_eq!(logs[2]["message"], "complained");

    let flooded = in_inquest(&user, "print", "500");
    assert_eq!(flooded["error"], Value::Null);
    assert!((60..70).contains(&flooded["logs"].as_array().unwrap().len()));
}
