//! The WASI that the plugins of a Spin edge get. As in the native host, they can tell the time, draw
//! random bytes and print to their log, and there are no variables, files or sockets to reach.
#![allow(unsafe_code, reason = "generated bindings")]

mod ambient;
mod cli;
mod filesystem;
mod io;
mod sockets;

wit_bindgen::generate!({
    path: [env!("INQUEST_WASI_WIT"), "../../../wit", "../edge/wit", "wit"],
    world: "inquest:seal/seal",
    generate_all,
});

struct Seal;

export!(Seal);

/// Stands for every resource that no plugin can come to hold.
enum Never {}

/// Gives [`Never`] the methods of such a resource.
macro_rules! never {
    ($resource:path { $($method:ident($($argument:ty),*) -> $result:ty;)* }) => {
        impl $resource for $crate::Never {
            $(fn $method(&self, $(_: $argument),*) -> $result {
                match *self {}
            })*
        }
    };
}

use never;
