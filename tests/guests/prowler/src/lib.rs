//! An agent that uses WASI as its `act` setting says, on the `target` that a test has set up.
#![allow(unsafe_code, reason = "generated bindings")]

use inquest_sdk::{Agent, Case, CaseFile, Contribution, Critique, Host, SettingValue};
use wasi::sockets::network::{ErrorCode, IpAddressFamily, IpSocketAddress, Ipv4SocketAddress};

wit_bindgen::generate!({ generate_all });

struct Prowler;

inquest_sdk::export_agent!(Prowler);
#[cfg(target_family = "wasm")]
export!(Prowler);

impl Agent for Prowler {
    fn run(case: &CaseFile, _: &impl Host) -> Result<Contribution, String> {
        let [Some(SettingValue::Text(act)), Some(SettingValue::Text(target))] =
            ["act", "target"].map(|name| case.setting(name))
        else {
            return Err("it needs an `act` and a `target`".to_owned());
        };
        let summary = Self::reach(act.clone(), target.clone());
        Ok(Contribution::Critique(Critique { summary, ..Critique::default() }))
    }
}

impl Guest for Prowler {
    /// Returns what it got.
    fn reach(act: String, target: String) -> String {
        match act.as_str() {
            "variable" => {
                let mut variables = wasi::cli::environment::get_environment().into_iter();
                format!("{:?}", variables.find(|(name, _)| *name == target).map(|(_, value)| value))
            }
            // WASI opens a file only from within one of these.
            "folders" => {
                let folders = wasi::filesystem::preopens::get_directories();
                format!("{:?}", Vec::from_iter(folders.into_iter().map(|(_, name)| name)))
            }
            "socket" => {
                let socket = wasi::sockets::tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4);
                format!("{:?}", socket.map(drop).map_err(|code| code.name()))
            }
            "connect" => format!("{:?}", connect(target.parse().unwrap()).map_err(|code| code.name())),
            _ => {
                let (stdout, stderr) = (wasi::cli::stdout::get_stdout(), wasi::cli::stderr::get_stderr());
                for line in 0..target.parse::<u32>().unwrap() {
                    stdout.blocking_write_and_flush(format!("printed {line:>1000}\n").as_bytes()).unwrap();
                }
                format!("{:?}", stderr.blocking_write_and_flush(b"complained\n").is_ok())
            }
        }
    }
}

/// To a port on loopback.
fn connect(port: u16) -> Result<(), ErrorCode> {
    let socket = wasi::sockets::tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4)?;
    let address = IpSocketAddress::Ipv4(Ipv4SocketAddress { port, address: (127, 0, 0, 1) });
    socket.start_connect(&wasi::sockets::instance_network::instance_network(), address)?;
    socket.subscribe().block();
    Ok(())
}
