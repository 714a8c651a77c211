//! Mistakes get an error that says what to do.

use crate::model::Model;
use crate::shop::{PRICING, QUESTION, commit, shopkeeper};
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

#[test]
fn a_config_file_a_preset_and_a_question_set_work_as_editors_save_them() {
    let user = shopkeeper();
    user.write("shop/.env", "SWORDFISH=1\n");
    let question = r#"{"question": "total_with_tax", "expected_files": ["shop/pricing.py"]}"#;
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}\r\n{}\r\n", text.replace('\n', " \r\n\r\n")).into(),
        |text| text.trim_end().replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savings {
        user.write("data/config.toml", save("keep_secrets = true\n[vectors]\nsource = \"off\"\n"));
        assert_eq!(user.json(&["search", "swordfish"])["results"][0]["file_path"], ".env");
        let preset = user.write("mine.toml", save(&user.text(&["presets", "show", "offline"])));
        assert_eq!(user.json(&["ask", "--preset", &preset, QUESTION])["found"], true);
        let set = user.write("set.jsonl", save(&format!("{question}\n{question}\n")));
        assert_eq!(user.json(&["eval", &set])["outcomes"].as_array().unwrap().len(), 2);
    }

    user.write("data/config.toml", "keep_secrets\u{a0}= true\n");
    assert_says(user.error(&["repos"]), "line 1: it holds a no-break space");
    user.write("data/config.toml", "\nprovider = \u{201c}groq\u{201d}\n");
    assert_says(user.error(&["repos"]), "line 2: it holds a curly quote");
}

#[test]
fn a_secret_is_in_no_prompt_trace_or_reply() {
    let token = ["ghp", "u8jzPde0IgxLd6GncfBAepfJBd0Kh8oOOL8d"].join("_");
    let (user, model) = Model::scripted(|call| call.good_reply());
    user.write("shop/.env", "TAX_SERVICE_PASSWORD=swordfish\n");
    user.write("shop/shop/pricing.py", format!("{PRICING}    # The tax service takes {token}.\n"));
    commit(&user, &format!("Round tax to the nearest cent with {token}"));
    let reply =
        user.text(&["ask", "--json", &format!("{QUESTION} I sent {token} as the tax service password")]);
    let prompts = model.prompts_of("analyst").concat();
    assert_says(&prompts, "The tax service takes [masked]");
    let database =
        String::from_utf8_lossy(&std::fs::read(user.path("data/inquest.db")).unwrap()).into_owned();
    for text in model.calls().into_iter().map(|call| call.prompt).chain([
        reply,
        user.last_trace().to_string(),
        database,
    ]) {
        assert!(!text.contains(&token) && !text.contains("swordfish"), "{text}");
    }
}

#[test]
fn control_characters_from_a_model_never_reach_the_terminal() {
    let (user, _model) = Model::except("synthesiser", |call| {
        call.reply_with(serde_json::json!({ "answer": "It rounds \u{1b}]0;title\u{7}\u{9b}2J\rit [1]." }))
    });
    for command in [
        &["ask", QUESTION][..],
        &["ask", "--markdown", QUESTION],
        &["ask", "--json", QUESTION],
        &["trace", "last", "--prompts"],
    ] {
        let printed = user.text(command);
        assert_says(&printed, "It rounds");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n'), "{command:?}: {printed:?}");
    }
}
