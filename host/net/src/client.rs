//! The settings that every outbound connection shares.

use std::sync::Once;
use std::time::Duration;

const USER_AGENT: &str = concat!("inquest/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Starts a client that trusts the system's roots, names Inquest and gives up on a connection after ten seconds.
pub fn client_builder() -> reqwest::ClientBuilder {
    static CRYPTOGRAPHY: Once = Once::new();
    CRYPTOGRAPHY.call_once(|| {
        // This fails only when the program has already chosen a provider, which serves as well.
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far quicker to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
    });
    reqwest::Client::builder().user_agent(USER_AGENT).connect_timeout(CONNECT_TIMEOUT)
}
