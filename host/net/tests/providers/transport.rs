//! What the native transport does with connections that go wrong.

use std::process::Command;
use std::sync::{Arc, Barrier};
use std::time::Duration;

use inquest_models::Provider;
use inquest_stand_in::{Reply, Server};
use tokio::net::TcpSocket;

use crate::caller::*;
use crate::rules::*;

#[tokio::test]
async fn a_server_that_is_not_running_says_how_to_start_it() {
    // Holding the port without listening keeps any other program off it.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    let error = Caller::at(Provider::Ollama, url.clone()).failure("small").await;
    assert_says(&error, &["could not reach", &url, "`ollama serve`", "INQUEST_BASE_URL"]);
}

#[tokio::test]
async fn a_broken_connection_is_tried_again() {
    let server = always(Reply::hang_up());
    assert_says(&Caller::new(Provider::Groq, &server).failure("small").await, &["could not reach Groq"]);
    assert_eq!(server.received().len(), 3);
}

#[tokio::test]
async fn a_silent_server_times_out() {
    let server = always(Reply::stall());
    let mut caller = Caller::new(Provider::Groq, &server);
    caller.settings.timeout = Some(Duration::from_millis(50));
    assert_says(&caller.failure("small").await, &["timed out after 0.05 s", "INQUEST_TIMEOUT"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn dropping_a_call_closes_its_connection() {
    let server = always(Reply::stall());
    let mut caller = Caller::new(Provider::Groq, &server);
    caller.settings.timeout = Some(Duration::MAX);
    let caller = Arc::new(caller);
    let shared = caller.clone();
    let call = tokio::spawn(async move { shared.answered("small").await });
    server.wait_for_requests(1);
    call.abort();
    server.wait_until_abandoned();
    assert!(call.await.unwrap_err().is_cancelled());
}

#[tokio::test]
async fn calls_on_one_transport_overlap() {
    let both_arrived = Barrier::new(2);
    let server = Server::start(move |_| {
        both_arrived.wait();
        answer(9)
    });
    let caller = Caller::new(Provider::Groq, &server);
    assert_eq!(tokio::join!(caller.answered("small"), caller.answered("large")), (1, 1));
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = always(answer(9));
    let server = always(Reply::text(307, "").with_header("location", &elsewhere.url()));
    let error = Caller::new(Provider::Anthropic, &server).failure("small").await;
    assert_says(&error, &["redirect", &elsewhere.url(), "INQUEST_BASE_URL"]);
    assert!(elsewhere.received().is_empty());
}

#[tokio::test]
async fn an_enormous_response_is_refused() {
    let server = always(Reply::text(200, &"x".repeat(9 << 20)));
    assert_says(&Caller::new(Provider::Groq, &server).failure("small").await, &["longer than 8 MiB"]);
    assert_eq!(server.received().len(), 1);
}

/// The environment belongs to the whole process, so another test is run again in a process that has a proxy.
#[test]
fn loopback_ignores_a_proxy() {
    let proxy = always(Reply::text(400, "the proxy was used"));
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--exact", "ollama::gpt_oss_gets_a_thinking_level"])
        .env_remove("NO_PROXY")
        .env_remove("no_proxy");
    let output = child.envs(["HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.url()))).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
    assert!(proxy.received().is_empty());
}
