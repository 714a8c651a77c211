//! What `-v`, `INQUEST_LOG` and a server say, and what they never do.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::model::Model;
use crate::server::client::Client;
use crate::server::host::{Host, eventually};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

const KEY: &str = "key-of-the-provider";

fn log_of(user: &User, arguments: &[&str]) -> String {
    let output = user.command(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[track_caller]
fn assert_discreet(log: &str) {
    for private in ["nearest cent", "round_half_up", KEY, "token-of-the-server"] {
        assert!(!log.contains(private), "{private:?} is in:\n{log}");
    }
}

#[test]
fn verbose_says_what_happens_and_why_files_are_skipped_and_holds_no_question_source_or_key() {
    let (mut user, _model) = Model::scripted(|call| call.good_reply());
    user.set("INQUEST_API_KEY", KEY);
    user.write("shop/.gitignore", "*.log\n");
    user.write("shop/sales.log", "sold\n");
    user.write("shop/logo.png", "not text");
    let log = log_of(&user, &["ask", "-v", QUESTION]);
    assert_says(&log, r#"skipped path="logo.png" reason="binary""#);
    assert!(log.lines().any(|line| line.contains("sales.log") && line.contains("*.log")), "{log}");
    assert_says(&log, r#"starting a stage stage="analyst""#);
    // The other lines show the user the evidence while a model works, with or without -v.
    assert_discreet(&log.lines().filter(|line| line.contains("DEBUG")).collect::<String>());

    assert_eq!(log_of(&user, &["search", "tax"]), "");
    user.set("INQUEST_LOG", "inquest_index=debug");
    assert_says(log_of(&user, &["search", "tax"]), "logo.png");
    user.set("INQUEST_LOG", "loud");
    assert_says(user.error(&["search", "tax"]), "INQUEST_LOG cannot be \"loud\"; give off, error");
}

#[test]
fn a_server_logs_each_request_with_its_trace_id() {
    let mut user = shopkeeper();
    user.text(&["index", "--no-vectors"]);
    user.set("INQUEST_TOKEN", "token-of-the-server");
    user.set("INQUEST_LOG", "debug");
    let mut host = Host::start(&user, &["--log-format", "json"]);
    host.token = Some("token-of-the-server".to_owned());
    let question = json!({ "repo_name": "shop", "question": QUESTION });
    let call = json!({
        "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "ask", "arguments": { "question": QUESTION } },
    });
    let headers = [("content-type", "application/json"), ("accept", "application/json, text/event-stream")];
    for (route, body) in [("/api/query", &question), ("/api/query/stream", &question), ("/mcp", &call)] {
        assert_eq!(host.send("POST", route, &headers, &body.to_string()).status, 200);
        let line = eventually("the request's line", || {
            let log = host.log();
            let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(line).expect(line));
            lines.find(|line| line["route"] == route)
        });
        assert_eq!(line["status"], 200);
        assert_eq!(line["trace_id"], user.last_trace()["trace_id"], "{route}");
    }
    assert_discreet(&host.log());
}

#[test]
fn a_server_whose_log_nobody_reads_goes_on_serving() {
    let user = shopkeeper();
    let mut server =
        user.command(&["serve", "--listen", "127.0.0.1:0"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(server.stderr.take().unwrap()).lines();
    let first = log.next().unwrap().unwrap();
    let address = first.split_once("http://").unwrap().1.to_owned();
    let client = Client { address, token: None };
    // Their lines are more than a pipe holds.
    let served = (0..1_500).filter(|_| client.get("/health").status == 200).count();
    server.kill().unwrap();
    server.wait().unwrap();
    assert_eq!(served, 1_500);
}
