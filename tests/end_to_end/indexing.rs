//! Indexing folders and URLs, and keeping up with their changes.

use std::process::Stdio;

use serde_json::Value;

use crate::shop::{QUESTION, commit, shopkeeper};
use crate::user::{User, assert_says, column, succeeded};

fn files(user: &User, arguments: &[&str]) -> Vec<String> {
    let results = &user.json(&[&["search", "--files"], arguments].concat())["results"];
    column(results, "file_path").into_iter().map(String::from).collect()
}

#[test]
fn an_index_is_kept_outside_the_repository_honours_gitignore_and_can_be_removed() {
    let mut user = shopkeeper();
    user.write("shop/.gitignore", "build/\n");
    user.write("shop/build/out.py", "def ignored_thing(): pass\n");
    user.write("shop/logo.png", b"\x89PNG\0\0");
    commit(&user, "Add a logo");
    assert_says(user.text(&["index", "--no-vectors", "--name", "store"]), "store: 8 files");
    assert_says(user.text(&["index", "--no-vectors"]), "already up to date");
    assert_eq!(user.git(&["status", "--porcelain", "--ignored"]), "!! build/\n");
    assert_eq!(column(&user.json(&["repos", "show"])["skipped"], "path"), ["logo.png"]);

    user.cwd = user.path("shop/tests");
    assert_eq!(files(&user, &["parcel_weight"])[0], "shop/shipping.py");
    user.cwd = user.path("");
    assert!(files(&user, &["--repo", "store", "ignored_thing"]).iter().all(|file| !file.contains("out.py")));
    user.text(&["repos", "remove", "store"]);
    assert_says(user.text(&["repos"]), "Nothing is indexed yet");
    assert!(
        user.path("shop/README.md").exists() && user.path("data/repos").read_dir().unwrap().next().is_none()
    );
}

#[test]
fn two_folders_with_one_name_are_two_repositories() {
    let user = User::new();
    user.write("a/utils/one.py", "def shared(): pass\n");
    user.write("b/utils/two.py", "def shared(): pass\n");
    assert_eq!(
        [files(&user, &["--repo", "a/utils", "shared"]), files(&user, &["--repo", "b/utils", "shared"])],
        [["one.py"], ["two.py"]]
    );
    assert_eq!(column(&user.json(&["repos"])["repositories"], "name"), ["b-utils", "utils"]);
    assert_says(user.error(&["index", "b/utils", "--name", "utils"]), "another repository is called `utils`");
}

#[test]
fn a_url_is_cloned_with_its_history_and_index_fetches_what_is_new() {
    let user = shopkeeper();
    let url = format!("file://{}", user.cwd.display());
    let reply = user.json(&["ask", "--repo", &url, QUESTION]);
    assert_says(&reply["commits"][0]["message"], "Round tax to the nearest cent");

    user.git(&["mv", "shop/shipping.py", "shop/delivery.py"]);
    commit(&user, "Rename shipping");
    assert_eq!(files(&user, &["--repo", &url, "parcel_weight"])[0], "shop/shipping.py");
    user.text(&["index", &url, "--no-vectors"]);
    assert_eq!(files(&user, &["--repo", &url, "parcel_weight"])[0], "shop/delivery.py");
    assert_eq!(column(&user.json(&["repos"])["repositories"], "location"), [url]);
}

#[test]
fn each_search_sees_edits_renames_deletions_and_branch_switches() {
    let user = shopkeeper();
    let found = || files(&user, &["gift_wrap"]);
    assert!(found().is_empty());
    user.git(&["switch", "--create", "gifts"]);
    user.write("shop/gifts.py", "def gift_wrap(): pass\n");
    assert_eq!(found(), ["gifts.py"]);
    std::fs::rename(user.path("shop/gifts.py"), user.path("shop/presents.py")).unwrap();
    assert_eq!(found(), ["presents.py"]);
    commit(&user, "Wrap presents");
    user.git(&["switch", "main"]);
    assert!(found().is_empty());
    user.git(&["switch", "gifts"]);
    assert_eq!(found(), ["presents.py"]);
    std::fs::remove_file(user.path("shop/presents.py")).unwrap();
    assert!(found().is_empty());
}

#[test]
fn eight_questions_at_once_all_succeed_on_an_empty_home_and_after_an_edit() {
    let user = shopkeeper();
    for name in ["gift_wrap", "loyalty_points"] {
        user.write("shop/extras.py", format!("def {name}(order):\n    return order\n"));
        let start = |_| {
            user.command(&["ask", "--json", name])
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        };
        for child in (0..8).map(start).collect::<Vec<_>>() {
            let reply: Value = serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap();
            // One that waited too long for another's refresh may answer from the old snapshot, but must say so.
            let stale = reply["warnings"].to_string().contains("another process is refreshing");
            assert!(reply["cited_files"][0]["chunk_name"] == name || stale, "{reply}");
        }
    }
    assert_eq!(column(&user.json(&["trace"])["traces"], "repo_name"), ["shop"; 16]);
}

#[test]
fn a_damaged_component_cache_is_compiled_again() {
    let mut user = shopkeeper();
    user.json(&["ask", QUESTION]);
    user.set("INQUEST_CACHE", user.path("cache").to_str().unwrap());
    let before = user.json(&["ask", QUESTION]);
    let entries = user.path("cache/components").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let compiled: Vec<_> = entries.filter(|path| path.extension().unwrap() == "cwasm").collect();
    assert!(compiled.len() >= 4);
    for path in compiled {
        let mut bytes = std::fs::read(&path).unwrap();
        let middle = bytes.len() / 2;
        bytes[4096..middle].fill(0xcc);
        std::fs::write(path, bytes).unwrap();
    }
    assert_eq!(user.json(&["ask", QUESTION])["cited_files"], before["cited_files"]);
}

#[test]
fn a_file_that_git_tracks_is_indexed_although_an_ignore_rule_matches_it() {
    let user = shopkeeper();
    user.write("shop/.gitignore", "lib/\n");
    user.write("shop/web/lib/kept.js", "function walrus() {}\n");
    user.write("shop/web/lib/built.js", "function walrus() {}\n");
    user.write("shop/web/page.js", "page();\n");
    let found = |repo: &str| {
        column(&user.json(&["search", "--repo", repo, "walrus"])["results"], "file_path").join(" ")
    };
    assert_eq!(found("."), "");

    user.git(&["add", "--force", ".gitignore", "web/lib/kept.js"]);
    assert_eq!(found("."), "web/lib/kept.js");
    assert_eq!(found("./web"), "lib/kept.js");
    user.write("shop/web/lib/kept.js", "function seal() {}\n");
    assert_eq!(found("."), "");

    user.git(&["commit", "--quiet", "--message", "Keep the library"]);
    user.git(&["worktree", "add", "--quiet", "../linked"]);
    assert_eq!(found("../linked"), "web/lib/kept.js");
    assert_eq!(found(&format!("file://{}", user.cwd.display())), "web/lib/kept.js");
}
