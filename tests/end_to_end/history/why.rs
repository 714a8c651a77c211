//! The reason, wherever it was written down, and the decision that still stands.

use serde_json::json;

use super::mailer::*;
use crate::graph::client::Client;
use crate::server::host::Host;
use crate::shop::shopkeeper;
use crate::user::assert_says;

#[test]
fn the_reason_is_quoted_after_its_file_was_moved_indented_and_added_to() {
    let (user, slow_down) = slowed(&format!("Slow down\n\n{GATEWAY}"));
    user.git(&["rm", "sender.py"]);
    let slow = SEND.replace("sleep(1)", "sleep(7)");
    change(&user, "post/outbox.py", &slow, "Make a package");
    let indented = slow.replace("    ", "\t");
    change(&user, "post/outbox.py", &indented, "Use tabs");
    change(
        &user,
        "post/outbox.py",
        &format!("{indented}\n\ndef count(items):\n\treturn len(items)\n"),
        "Count",
    );

    let reply = ask(&user, PAUSE);
    assert_says(&reply["lead"], GATEWAY);
    assert_eq!(commits_under(&reply, "Reason"), [slow_down]);
    assert_says(user.text(&["why", "post/outbox.py:7"]), GATEWAY);
}

#[test]
fn a_subject_that_only_says_what_changed_is_no_reason() {
    let (user, hash) = slowed("Pause for 7 seconds between items");
    let reply = user.json(&["why", "sender.py:7"]);
    assert_says(&reply["lead"], "No reason was recorded");
    assert_eq!(commits_under(&reply, "Decided in"), [hash]);
}

#[test]
fn a_comment_on_the_line_is_the_reason_and_one_elsewhere_is_not() {
    let user = mailer();
    let other = "\n\ndef stamp(letter):\n    # Rounded up, because the post office sells whole stamps.\n    return ceil(letter.fee)\n";
    change(&user, "sender.py", &format!("{SEND}{other}"), "Add stamps");
    assert_says(&user.json(&["why", "sender.py:7"])["lead"], "No reason was");
    assert_says(
        &ask(&user, "why is the fee of a stamp rounded up?")["lead"],
        "the post office sells whole stamps",
    );
}

#[test]
fn the_merge_that_brought_a_commit_in_gives_its_reason() {
    let user = mailer();
    user.git(&["checkout", "-b", "slow"]);
    change(&user, "sender.py", &SEND.replace("sleep(1)", "sleep(7)"), "Pause longer");
    user.git(&["checkout", "main"]);
    user.git(&[
        "merge",
        "--no-ff",
        "slow",
        "-m",
        &format!("Merge pull request #12 from ann/slow\n\nPause longer\n\n{GATEWAY}"),
    ]);
    assert_says(&ask(&user, PAUSE)["lead"], GATEWAY);
}

#[test]
fn a_reverted_decision_does_not_lead_and_is_in_the_timeline() {
    let (user, slow_down) = slowed(&format!("Slow down\n\n{GATEWAY}"));
    let faster = "Shorten the pause between items in send\n\nSeven seconds between items is slow, because letters pile up.";
    let speed_up = change(&user, "sender.py", &SEND.replace("sleep(1)", "sleep(2)"), faster);
    let undo = format!(
        "Revert \"Shorten the pause\"\n\nThis reverts commit {speed_up}.\n\nWe were banned again within the hour."
    );
    let revert = change(&user, "sender.py", &SEND.replace("sleep(1)", "sleep(7)"), &undo);

    let reply = ask(&user, PAUSE);
    assert_says(&reply["lead"], "banned again");
    assert_eq!(commits_under(&reply, "Timeline")[..3], [revert, speed_up, slow_down]);
}

#[test]
fn code_that_is_gone_is_found_although_no_message_names_it() {
    let user = mailer();
    change(
        &user,
        "sender.py",
        &format!("{SEND}\n\ndef fax_letter(letter):\n    dial(letter.number)\n"),
        "Extend it",
    );
    let removal = change(&user, "sender.py", SEND, "Slim down\n\nThe office has sold its last machine.");
    let reply = ask(&user, "why was fax_letter removed?");
    assert_says(&reply["lead"], "sold its last machine");
    assert_eq!(commits_under(&ask(&user, "when was fax_letter removed?"), "Removed in"), [removal]);
}

#[test]
fn the_command_the_route_and_the_tool_give_the_same_reason() {
    let user = shopkeeper();
    let reply = user.json(&["why", "shop/pricing.py:6"]);
    assert_eq!(reply["kind"], "why");
    assert_says(&reply["lead"], "Invoices were a cent off");
    let line = json!({ "path": "shop/pricing.py", "start_line": 6 });
    assert_eq!(Host::with_shop(&user).post("/api/why", line.clone()).ok()["claims"], reply["claims"]);
    assert_says(Client::start(&user, &[]).text("why", line), "Invoices were a cent off");
    assert_says(user.error(&["why", "shop/pricing.py:90"]), "has 8 lines");
    user.write("shop/shop/late.py", format!("{}LATE_FEE = 3\n", "\n".repeat(76)));
    assert_eq!(user.json(&["why", "shop/late.py:77"])["absent_words"], json!([]));
}
