//! What a bundle holds, and what it must not.

use serde_json::{Value, json};

use super::built::{build, up};
use crate::history::mailer::{PAUSE, SEND, change, mailer, write};
use crate::user::{User, assert_says};

/// In two parts, so that no scanner takes this file for a leak.
fn token() -> String {
    format!("ghp_{}", "Zq8Lm3Xv7Rt2Kp9Wd4Hn6Bs1Yc5Fg0Ja8Ue3")
}

/// Each file of the one repository, as it is stored and with whatever inflates in it.
fn stored_text(user: &User) -> String {
    let mut text = String::new();
    for entry in user.path("out/bundle/0").read_dir().unwrap() {
        let bytes = std::fs::read(entry.unwrap().path()).unwrap();
        text += &String::from_utf8_lossy(&bytes);
        for start in (1..bytes.len()).filter(|start| bytes[start - 1] == 1) {
            let inflated = miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes[start..], 1 << 16);
            text += &String::from_utf8_lossy(&inflated.unwrap_or_default());
        }
    }
    text
}

#[test]
fn no_secret_of_any_version_or_message_is_in_its_files_and_no_edit_that_was_undone() {
    let user = mailer();
    let padding = "# The gateway takes one letter at a time, and answers each with a receipt.\n".repeat(5);
    change(&user, "sender.py", &format!("{SEND}{padding}TOKEN = '{}'\nOLD_NAME = 1\n", token()), "Sign in");
    change(&user, ".env", "SMTP_PASSWORD=hunter2hunter2\n", &format!("Move {} out of the code", token()));
    user.git(&["rm", ".env"]);
    change(&user, "sender.py", SEND, "Forget the secrets");
    write(&user, "draft.py", "zyxwvut_private_thought = 1\n");
    user.text(&["index", "--no-vectors"]);
    std::fs::remove_file(user.path("mailer/draft.py")).unwrap();

    assert_says(build(&user, &["--bundle", "."]), "The bundle contains the source");
    let stored = stored_text(&user);
    assert!(stored.contains("TOKEN = '[masked]'") && stored.contains("OLD_NAME"));
    for secret in [&token()[4..], "hunter2", "zyxwvut", user.cwd.to_str().unwrap()] {
        assert!(!stored.contains(secret), "{secret}");
    }
    let catalogue = std::fs::read_to_string(user.path("out/bundle/catalogue.json")).unwrap();
    assert!(!catalogue.contains(user.cwd.to_str().unwrap()));
    let diff = up(&user, &[]).client.post("/api/diff", json!({ "rev": "HEAD" })).ok();
    assert_says(diff, "holds secrets");
}

#[test]
fn secrets_cannot_be_kept_and_a_folder_that_is_no_bundle_is_not_replaced() {
    let mut user = mailer();
    let arguments = ["edge", "build", "--bundle", ".", "--out", "../out"];
    let mine = user.write("out/bundle/mine.txt", "mine");
    assert_says(user.error(&arguments), "is there and is no bundle");
    assert_eq!(std::fs::read_to_string(mine).unwrap(), "mine");
    user.set("INQUEST_KEEP_SECRETS", "true");
    assert_says(user.error(&["edge", "build", "--bundle", ".", "--out", "../other"]), "never keeps secrets");
}

#[test]
fn a_history_that_is_left_out_is_named_as_a_gap() {
    let user = mailer();
    change(&user, "post/sender.py", SEND, "Copy the sender");
    for (flags, gap) in [
        (&["--bundle", ".", "--no-history"][..], "built without its history"),
        (&["--bundle", "./post"], "one folder of a repository"),
    ] {
        assert_says(build(&user, flags), gap);
        assert!(!stored_text(&user).contains("Copy the sender"));
        let reply = up(&user, &[]).client.post("/api/query", json!({ "question": PAUSE })).ok();
        assert_says(&reply["known_gaps"], gap);
    }
}

#[test]
fn a_bundle_of_another_format_or_with_a_file_cut_short_is_refused_with_what_to_do() {
    let user = mailer();
    build(&user, &["--bundle", "."]);
    let edge = up(&user, &[]);
    let history = || edge.client.post("/api/history", json!({ "path": "sender.py" }));
    assert_says(history().ok(), "Start the mailer");
    user.write("out/bundle/0/history", "cut");
    assert_says(&history().ok()["gaps"], "build the edge again");
    user.write("out/bundle/0/manifest", "cut");
    assert_says(history().refusal(500), "build the edge again");

    let mut catalogue: Value =
        serde_json::from_slice(&std::fs::read(user.path("out/bundle/catalogue.json")).unwrap()).unwrap();
    assert_eq!(catalogue["format"], 1);
    catalogue["format"] = 2.into();
    user.write("out/bundle/catalogue.json", catalogue.to_string());
    assert_says(history().refusal(500), "has format 2 and this edge reads format 1");
}
