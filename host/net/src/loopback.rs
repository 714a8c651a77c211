//! Tells the addresses of this machine from the rest.

use std::net::IpAddr;

use reqwest::Url;

/// No request to such an address may go to a proxy, which would look for the server on its own machine, and would
/// see the source text.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>().map(|address| address.to_canonical());
    address.map_or(host == "localhost" || host.ends_with(".localhost"), |address| {
        // Ollama is often bound to 0.0.0.0, and then addressed by it.
        address.is_loopback() || address.is_unspecified()
    })
}
