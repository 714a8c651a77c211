//! Pull requests as evidence, from stand-ins that follow the REST documentation of GitHub and GitLab.

use std::time::{SystemTime, UNIX_EPOCH};

use inquest_stand_in::{Received, Reply, Server};
use serde_json::{Value, json};

use super::mailer::*;
use crate::user::{User, assert_says};

const TOKEN: &str = "token-for-the-stand-in";
const ISSUE: &str = "/api/v3/repos/acme/mailer/issues/12";

/// A user whose repository is on the stand-in, with a token for it.
fn on(forge: &str, server: &Server, message: &str) -> User {
    let (mut user, _) = slowed(message);
    user.git(&["remote", "add", "origin", &format!("{}/acme/mailer.git", server.url())]);
    user.set(&format!("INQUEST_{forge}_URL"), &server.url());
    user.set(&format!("INQUEST_{forge}_TOKEN"), TOKEN);
    user
}

fn why(user: &User) -> Value {
    user.json(&["why", "sender.py:7"])
}

fn own_url(request: &Received, path: &str) -> String {
    format!("http://{}{path}", request.header("host").unwrap())
}

fn github(request: &Received) -> Reply {
    if request.header("authorization") != Some(&format!("Bearer {TOKEN}")) {
        return Reply::json(401, json!({ "message": "Bad credentials" }));
    }
    let comment = |kind: &str, body: &str| json!([{ "user": { "type": kind }, "body": body }]);
    match request.path.strip_prefix(ISSUE) {
        _ if request.header("if-none-match") == Some("\"v1\"") => Reply::text(304, ""),
        Some("") => Reply::json(200, json!({ "title": "Slow down", "body": null, "comments": 101 })),
        Some("/comments?per_page=100") => {
            let next = own_url(request, &format!("{ISSUE}/comments?per_page=100&page=2"));
            let bot = comment("Bot", "Coverage fell, because one line is new. This avoids nothing.");
            Reply::json(200, bot)
                .with_header("link", &format!("<{next}>; rel=\"next\", <{next}>; rel=\"last\""))
        }
        Some("/comments?per_page=100&page=2") => Reply::json(200, comment("User", GATEWAY)),
        _ if request.path.ends_with("/pulls") => Reply::json(200, json!([{ "number": 12 }])),
        _ => Reply::json(404, json!({ "message": "Not Found" })),
    }
    .with_header("etag", "\"v1\"")
}

#[test]
fn a_reason_on_a_later_page_of_comments_is_quoted_and_kept() {
    let server = Server::start(github);
    let user = on("GITHUB", &server, "Slow down (#12)");
    let reply = why(&user);
    assert_says(&reply["lead"], &format!("{GATEWAY}\\\" says #12"));
    assert_eq!(reply["cited_files"][0]["file_path"], format!("{}/acme/mailer/issues/12", server.url()));
    assert!(!user.last_trace().to_string().contains(TOKEN));
    assert_eq!((why(&user)["lead"].clone(), server.received().len()), (reply["lead"].clone(), 3));

    for file in user.only_data_dir().join("forge").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let mut page: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        page["read_at"] = 0.into();
        std::fs::write(file, page.to_string()).unwrap();
    }
    assert_eq!(why(&user)["lead"], reply["lead"]);
    assert_eq!(
        server.received().iter().filter(|request| request.header("if-none-match").is_some()).count(),
        3
    );
}

#[test]
fn the_forge_is_asked_for_the_pull_request_of_a_commit_that_names_none() {
    let server = Server::start(github);
    assert_says(&why(&on("GITHUB", &server, "Slow down"))["lead"], GATEWAY);
}

#[test]
fn nothing_is_sent_without_a_token_that_was_set_for_that_server() {
    let (server, other) = (Server::start(github), Server::start(github));
    let mut user = on("GITHUB", &server, "Slow down (#12)");
    user.set("INQUEST_GITHUB_TOKEN", "");
    user.set("GITHUB_TOKEN", TOKEN);
    assert_says(&why(&user)["lead"], "No reason was");

    user.set("INQUEST_GITHUB_TOKEN", TOKEN);
    user.set("INQUEST_GITHUB_URL", &other.url().replace("127.0.0.1", "localhost"));
    assert_says(&why(&user)["lead"], "No reason was");
    assert_eq!(server.received().len() + other.received().len(), 0);
}

#[test]
fn the_token_follows_no_link_to_another_server() {
    let other = Server::start(github);
    let elsewhere = format!("{}{ISSUE}", other.url());
    let server = Server::start(move |request| match request.path.as_str() {
        ISSUE => github(request),
        _ => Reply::json(200, json!([])).with_header("link", &format!("<{elsewhere}>; rel=\"next\"")),
    });
    why(&on("GITHUB", &server, "Slow down (#12)"));
    assert_eq!((server.received().len(), other.received().len()), (2, 0));
}

#[test]
fn a_rate_limit_is_a_gap_and_no_request_is_made_until_it_ends() {
    let reset = (SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + 1800).to_string();
    let spent = Reply::json(403, json!({ "message": "API rate limit exceeded" }))
        .with_header("x-ratelimit-remaining", "0")
        .with_header("x-ratelimit-reset", &reset);
    for refusal in [spent, Reply::text(429, "Retry later").with_header("retry-after", "1800")] {
        let server = Server::start(move |_| refusal.clone());
        let user = on("GITHUB", &server, "Slow down (#12)");
        for _ in 0..2 {
            assert_says(&why(&user)["known_gaps"], "rate limit is reached");
        }
        assert_eq!(server.received().len(), 1);
    }
}

#[test]
fn a_refused_token_is_a_gap_that_names_its_variable() {
    let server = Server::start(github);
    let mut user = on("GITHUB", &server, "Slow down (#12)");
    user.set("INQUEST_GITHUB_TOKEN", "expired");
    assert_says(&why(&user)["known_gaps"], "check INQUEST_GITHUB_TOKEN");
}

#[test]
fn a_gitlab_merge_request_is_read_without_its_system_notes() {
    let server = Server::start(|request| {
        let route = request.path.strip_prefix("/api/v4/projects/acme%2Fmailer/merge_requests/12");
        match route.filter(|_| request.header("private-token") == Some(TOKEN)) {
            Some("") => Reply::json(
                200,
                json!({ "title": "Slow down", "description": GATEWAY, "user_notes_count": 1 }),
            ),
            Some("/notes?sort=asc&per_page=100") => {
                Reply::json(200, json!([{ "system": true, "body": "approved this merge request" }]))
            }
            _ => Reply::json(404, json!({ "message": "404 Not found" })),
        }
    });
    let user = on("GITLAB", &server, "Slow down\n\nSee merge request acme/mailer!12");
    let answer = ask(&user, "what did merge request !12 do?")["answer"].to_string();
    assert!(answer.contains(GATEWAY) && !answer.contains("approved"), "{answer}");
}
