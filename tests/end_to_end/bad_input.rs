//! Mistakes get an error that says what to do.

use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

#[test]
fn a_missing_path_a_file_and_a_folder_with_nothing_to_index_are_errors() {
    let user = User::new();
    user.write("pictures/logo.png", b"\x89PNG\0\0");
    assert_says(user.error(&["ask", "--repo", "no/such", "what?"]), "there is no folder `no/such`");
    assert_says(user.error(&["index", "pictures/logo.png"]), "is a file; give the folder");
    assert_says(user.error(&["index", "pictures"]), "nothing to index");
    assert_says(user.error(&["index", &format!("file://{}", user.path("absent.git").display())]), "absent");
    assert_says(user.text(&["repos"]), "Nothing is indexed yet");
}

#[test]
fn an_empty_or_enormous_question_is_refused() {
    let user = shopkeeper();
    for command in ["ask", "search"] {
        assert_says(user.error(&[command, " \n"]), "the question is empty");
        assert_says(user.error(&[command, &"why ".repeat(6_000)]), "shorten it to 20000");
    }
}

#[test]
fn a_misspelt_name_or_setting_gets_a_suggestion() {
    let mut user = shopkeeper();
    user.text(&["index", "--no-vectors"]);
    assert_says(user.error(&["ask", "--repo", "shpo", QUESTION]), "Did you mean `shop`?");
    assert_says(user.error(&["ask", "--preset", "clasic", QUESTION]), "Did you mean `classic`?");
    user.write("data/config.toml", "\nprovidr = \"groq\"\n");
    assert_says(
        user.error(&["ask", QUESTION]),
        "config.toml, line 2: unknown key `providr`. Did you mean `provider`?",
    );
    user.write("data/config.toml", "provider = \"groq\"\n");
    assert_says(user.error(&["ask", QUESTION]), "GROQ_API_KEY");
    user.set("INQUEST_PROVIDER", "grok");
    assert_says(user.error(&["ask", QUESTION]), "INQUEST_PROVIDER");
}

#[test]
fn a_database_from_a_newer_release_is_refused_and_left_alone() {
    let user = shopkeeper();
    user.text(&["repos"]);
    let mut bytes = std::fs::read(user.path("data/inquest.db")).unwrap();
    // The last byte of SQLite's `user_version`.
    bytes[63] = 99;
    user.write("data/inquest.db", &bytes);
    assert_says(user.error(&["ask", QUESTION]), "written by a newer Inquest");
    assert_eq!(std::fs::read(user.path("data/inquest.db")).unwrap(), bytes);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let user = shopkeeper();
    assert!(user.command(&["search", "tax"]).stdout(writer).status().unwrap().success());
}
