//! `inquest plugin new`, and what it refuses.

use std::fs;
use std::path::Path;

use crate::user::{User, assert_says};

#[test]
fn a_folder_or_a_file_that_exists_is_left_alone_and_an_empty_folder_is_filled() {
    let user = User::new();
    user.write("mine/Cargo.toml", "precious");
    user.write("note", "precious");
    for name in ["mine", "note"] {
        assert_says(user.error(&["plugin", "new", name]), "already exists, and is left as it is");
    }
    assert_eq!(fs::read_dir(user.path("mine")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(user.path("mine/Cargo.toml")).unwrap(), "precious");
    assert_says(user.error(&["plugin", "new", "note/within"]), "choose a folder that you can write to");

    fs::create_dir(user.path("empty")).unwrap();
    assert_says(user.text(&["plugin", "new", "empty"]), "Made empty, with the agent in src/lib.rs");
    assert!(user.path("empty/src/lib.rs").is_file());
}

#[test]
fn a_name_or_an_example_that_cannot_work_is_refused_before_anything_is_written() {
    let user = User::new();
    let refusals: [(&[&str], &str); 7] = [
        (&["My Agent"], "start with a letter"),
        (&[".."], "start with a letter"),
        (&["a\"b"], "start with a letter"),
        (&["critic"], "the name `critic` is taken; try `my-critic`"),
        (&["inquest_sdk"], "is taken"),
        (&["mine", "--example", "untestd"], "Did you mean `untested`?"),
        (&["mine", "--example", "untested", "--lang", "rust"], "is in js; leave out --lang"),
    ];
    for (arguments, reason) in refusals {
        assert_says(user.error(&[&["plugin", "new"], arguments].concat()), reason);
    }
    assert_eq!(fs::read_dir(user.path("")).unwrap().count(), 0);
}

#[test]
fn a_project_has_the_whole_contract_and_nothing_that_points_into_the_checkout() {
    let (user, checkout) = (User::new(), env!("CARGO_MANIFEST_DIR"));
    for (language, wit) in [("rust", "wit"), ("python", "wit/deps/inquest"), ("js", "wit/deps/inquest")] {
        user.text(&["plugin", "new", language, "--lang", language]);
        for original in fs::read_dir(Path::new(checkout).join("wit")).unwrap().flatten() {
            let copy = user.path(language).join(wit).join(original.file_name());
            assert_eq!(fs::read(copy).unwrap(), fs::read(original.path()).unwrap());
        }
    }
    user.git(&["init"]);
    user.git(&["add", "--all"]);
    let everything = user.git(&["diff", "--cached"]);
    assert!(everything.contains("rust/sdk/sdk/src/lib.rs") && !everything.contains(checkout));
    assert!(!everything.contains("{{name}}") && !everything.contains("{{component}}"));
}
