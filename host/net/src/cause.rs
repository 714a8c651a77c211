//! Says why a request failed, without its URL, which may hold a key.

use std::error::Error;

use inquest_models::TransportError;

/// How rustls starts each refusal of a certificate. Its typed error is lost in the layers above it.
const DISTRUST: &str = "invalid peer certificate";

pub fn why_it_failed(error: reqwest::Error) -> TransportError {
    let error = error.without_url();
    // reqwest's own message says only that sending failed.
    let chain = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
    let cause = chain.last().map(ToString::to_string).unwrap_or_default();
    match (error.is_timeout(), error.is_connect()) {
        (true, true) => TransportError::Connection("the connection timed out".to_owned()),
        (true, false) => TransportError::Timeout,
        _ if error.is_builder() => TransportError::Permanent(cause),
        _ if cause.starts_with(DISTRUST) => TransportError::Tls(format!(
            "{cause}. If you or your proxy have an authority of your own, add it to the system's \
             certificates or name its file in SSL_CERT_FILE"
        )),
        _ => TransportError::Connection(cause),
    }
}
