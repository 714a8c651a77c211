//! What a commit, a pull request or a release changed, and when something came.

use super::mailer::*;
use crate::user::{User, assert_says};

const STAMPS: &str = "def stamp(letter):\n    return letter.fee\n";

/// Also returns the commits that added stamps in v1.1.0, and that fixed the sender after it.
fn released() -> (User, String, String) {
    let user = mailer();
    user.git(&["tag", "v1.0.0"]);
    let stamps =
        change_as(&user, "Bo Ek", "stamps.py", STAMPS, "Add stamps (#12)\n\nLetters came back without one.");
    user.git(&["tag", "--annotate", "v1.1.0", "--message", "Release"]);
    let fix = change(&user, "sender.py", &SEND.replace("in items", "in list(items)"), "Fix skipped items");
    (user, stamps, fix)
}

#[test]
fn a_commit_is_found_by_its_hash_or_its_pull_request_and_its_symbols_are_named() {
    let (user, stamps, _) = released();
    user.git(&["remote", "add", "origin", "https://github.com/acme/mailer"]);
    for question in [format!("explain {stamps:.8}"), "What did PR 12 do?".to_owned()] {
        let reply = ask(&user, &question);
        assert_eq!(
            (commits_under(&reply, "Commit"), &reply["kind"]),
            (vec![stamps.as_str()], &"change".into())
        );
        for part in [
            "Bo Ek",
            "v1.1.0",
            "stamp (new)",
            "came back without one",
            "https://github.com/acme/mailer/issues/12",
        ] {
            assert_says(&reply["answer"], part);
        }
    }
}

#[test]
fn a_range_lists_its_own_commits_by_group() {
    let (user, stamps, fix) = released();
    let groups = |question| {
        let reply = ask(&user, question);
        ["Added", "Fixed"].map(|group| commits_under(&reply, group).concat())
    };
    assert_eq!(groups("What changed since v1.0.0?"), [stamps.clone(), fix.clone()]);
    assert_eq!(groups("what changed between 1.0 and 1.1?"), [stamps.clone(), String::new()]);
    assert_eq!(groups("what changed in the latest release?"), [stamps, String::new()]);
    assert_eq!(groups("what changed in sender.py since 1.0?"), [String::new(), fix.clone()]);
    assert_eq!(groups("what changed in the last month?")[1], fix);
}

#[test]
fn an_addition_has_its_date_and_its_first_release() {
    let (user, stamps, _) = released();
    let reply = ask(&user, "when were stamps added?");
    assert_eq!(commits_under(&reply, "Added in"), [stamps]);
    assert_says(&reply["lead"], "2026-01-07 by Bo Ek");
    assert_says(&reply["lead"], "First released in v1.1.0");
}

#[test]
fn a_release_that_was_cut_from_a_branch_counts() {
    let (user, ..) = released();
    user.git(&["checkout", "-b", "stable"]);
    let bump = change(&user, "version.py", "VERSION = '1.2.0'\n", "Set the version");
    user.git(&["tag", "v1.2.0"]);
    user.git(&["checkout", "main"]);
    assert_says(&ask(&user, "when were skipped items fixed?")["lead"], "First released in v1.2.0");
    assert_eq!(commits_under(&ask(&user, "what changed in 1.2.0?"), "Changed"), [bump]);
}

#[test]
fn an_unknown_revision_is_named_and_no_code_is_offered() {
    let reply = ask(&released().0, "What changed since v3.0.0?");
    assert_eq!(reply["found"], false);
    assert_says(&reply["answer"], "no tag, branch or commit `v3.0.0`");
}

#[test]
fn a_clone_of_a_url_has_its_tags() {
    let (user, _, fix) = released();
    let url = format!("file://{}", user.cwd.display());
    let reply = user.json(&["ask", "--repo", &url, "What changed since v1.1.0?"]);
    assert_eq!(commits_under(&reply, "Fixed"), [fix]);
}
