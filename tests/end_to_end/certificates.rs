//! TLS to a provider, the model hub and PostgreSQL, each with a certificate that the system does not know.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

fn pem(name: &str) -> String {
    let folder =
        std::env::var("TEST_CERTIFICATE").expect("this test needs a certificate; run it with tests/run");
    format!("{folder}/{name}.pem")
}

/// The URL of a server that refuses each request in words of its own.
fn https_server() -> String {
    // This chooses rustls's cryptography.
    drop(inquest_net::client_builder());
    let chain = vec![CertificateDer::from_pem_file(pem("cert")).unwrap()];
    let key = PrivateKeyDer::from_pem_file(pem("key")).unwrap();
    let builder = ServerConfig::builder_with_provider(CryptoProvider::get_default().unwrap().clone());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = Arc::new(builder.with_single_cert(chain, key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            let reply =
                b"HTTP/1.1 400 Bad Request\r\nconnection: close\r\ncontent-length: 12\r\n\r\nheard by TLS";
            if stream.read(&mut [0; 1]).is_ok() && stream.write_all(reply).is_ok() {
                // Closing with a request unread would reset the connection.
                stream.read_to_end(&mut Vec::new()).ok();
            }
        }
    });
    url
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "macOS takes authorities from its keychain alone")]
fn a_provider_is_refused_until_its_authority_is_named() {
    let mut user = shopkeeper();
    user.set("INQUEST_PROVIDER", "openai-compatible");
    user.set("INQUEST_MODEL", "any");
    user.set("INQUEST_BASE_URL", &https_server());
    let refused = user.text(&["ask", QUESTION]);
    assert_says(&refused, "SSL_CERT_FILE");
    assert!(!refused.contains("running"), "{refused}");

    user.set("SSL_CERT_FILE", &pem("cert"));
    assert_says(user.text(&["ask", QUESTION]), "heard by TLS");
}

#[test]
fn a_hub_with_an_unknown_authority_says_how_to_trust_it() {
    let mut user = shopkeeper();
    user.set("HF_HUB_OFFLINE", "0");
    user.set("HF_ENDPOINT", &https_server());
    let output = user.command(&["index"]).output().unwrap();
    assert_says(String::from_utf8_lossy(&output.stderr), "SSL_CERT_FILE");
}

#[test]
fn a_database_that_is_not_trusted_is_not_called_down() {
    let server =
        std::env::var("INQUEST_TEST_DB_URL").expect("this test needs PostgreSQL; run it with tests/run");
    let server = server.rsplit_once('/').unwrap().0;
    for (parameters, expected) in [
        (String::new(), "an authority of your own with `sslrootcert=`"),
        (format!("&sslrootcert={}", pem("missing")), "the file in `sslrootcert=` cannot be read"),
        // Only the server can say this, so the connection was made.
        (format!("&sslrootcert={}", pem("cert")), "database \"absent\" does not exist"),
    ] {
        let mut user = User::new();
        user.set("INQUEST_DB_URL", &format!("{server}/absent?sslmode=verify-full{parameters}"));
        let message = user.error(&["repos"]);
        assert_says(&message, expected);
        assert!(!message.contains("is down"), "{message}");
    }
}
