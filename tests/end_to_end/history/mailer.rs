//! A small repository whose sender pauses between items, and ways to add to its history.

use serde_json::Value;

use crate::user::User;

pub const GATEWAY: &str = "The gateway bans clients that post faster than this.";
pub const PAUSE: &str = "Why does send pause for 7 seconds between items?";
pub const SEND: &str = "import time


def send(items, gateway):
    for item in items:
        gateway.post(item)
        time.sleep(1)
";

/// A user who stands in the repository, which has one commit.
pub fn mailer() -> User {
    let mut user = User::new();
    user.write("mailer/README.md", "# Mailer\n\nPosts letters.\n");
    user.cwd = user.path("mailer");
    user.git(&["init", "--initial-branch=main"]);
    change(&user, "sender.py", SEND, "Start the mailer");
    user
}

/// The same, after a commit with this message has raised the pause to 7. Also returns that commit.
pub fn slowed(message: &str) -> (User, String) {
    let user = mailer();
    let hash = change(&user, "sender.py", &SEND.replace("sleep(1)", "sleep(7)"), message);
    (user, hash)
}

pub fn write(user: &User, path: &str, content: &str) {
    user.write(&format!("mailer/{path}"), content);
}

/// Returns the commit's hash.
pub fn change(user: &User, path: &str, content: &str, message: &str) -> String {
    change_as(user, "Ann Lee", path, content, message)
}

pub fn change_as(user: &User, author: &str, path: &str, content: &str, message: &str) -> String {
    write(user, path, content);
    user.git(&["add", "--all"]);
    let author = format!("{author} <{}@example.invalid>", author.replace(' ', "."));
    user.git(&["commit", "--author", &author, "--message", message]);
    user.git(&["rev-parse", "HEAD"]).trim().to_owned()
}

/// The reply, once each of its quotes is known to be verified.
pub fn ask(user: &User, question: &str) -> Value {
    let reply = user.json(&["ask", question]);
    assert!(reply["claims"].as_array().unwrap().iter().all(|claim| claim["verified"] == true), "{reply}");
    reply
}

/// The commits that are cited under a heading, in order.
pub fn commits_under<'a>(reply: &'a Value, heading: &str) -> Vec<&'a str> {
    let claims = reply["claims"].as_array().unwrap().iter().filter(|claim| claim["heading"] == heading);
    claims.filter_map(|claim| claim["commit"].as_str()).collect()
}
