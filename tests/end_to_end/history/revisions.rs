//! Questions about another revision, and what an index shares with another.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde_json::json;

use super::mailer::*;
use crate::server::host::Host;
use crate::shop::shopkeeper;
use crate::user::assert_says;

const HOW_LONG: &str = "how long does send sleep?";

fn segments(folder: &Path) -> Vec<u64> {
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|it| it == "segment"))
        .map(|it| it.metadata().unwrap().ino())
        .collect()
}

#[test]
fn a_revision_is_answered_from_its_own_files_and_history_and_shares_the_rest() {
    let (user, _) = slowed(&format!("Slow down\n\n{GATEWAY}"));
    user.git(&["tag", "v1.0.0", "HEAD~"]);
    for name in ["stamps", "parcels", "zones"] {
        change(&user, &format!("{name}.py"), &format!("def {name}():\n    return []\n"), "Add more");
    }
    user.git(&["checkout", "-b", "hasty"]);
    let hasty = change(&user, "sender.py", &SEND.replace("sleep(1)", "sleep(3)"), "Hurry");
    user.git(&["checkout", "main"]);

    assert_says(user.text(&["ask", "--rev", "hasty", HOW_LONG]), "time.sleep(3)");
    let data = user.only_data_dir();
    let of_branch = segments(&data.join("revisions").join(hasty).join("index"));
    assert!(segments(&data.join("index")).iter().all(|segment| of_branch.contains(segment)));

    let early = user.text(&["ask", "--rev", "1.0", "why does send sleep between items?"]);
    assert!(early.contains("Start the mailer") && !early.contains("gateway bans"), "{early}");
    assert_says(user.text(&["ask", HOW_LONG]), "time.sleep(7)");
    assert_eq!(user.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_new_worktree_starts_from_the_index_of_the_main_one() {
    let mut user = shopkeeper();
    user.text(&["search", "tax"]);
    let of_main = segments(&user.only_data_dir().join("index"));
    user.git(&["worktree", "add", "../till"]);
    user.write("till/shop/drawer.py", "def open_drawer(): pass\n");
    user.cwd = user.path("till");
    assert_says(user.text(&["search", "drawer"]), "shop/drawer.py");
    let folders =
        user.path("data/repos").read_dir().unwrap().map(|entry| entry.unwrap().path().join("index"));
    let sharing = folders.filter(|folder| folder.is_dir() && segments(folder).contains(&of_main[0]));
    assert_eq!(sharing.count(), 2);
}

#[test]
fn a_revision_that_is_unknown_or_no_name_is_refused() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    for name in ["v9", "--all", "HEAD:README.md", ":/Open"] {
        let request = json!({ "question": "how is tax rounded?", "rev": name });
        assert_says(host.post("/api/query", request).refusal(404), "no tag, branch or commit");
    }
}
