//! Who wrote some code, and who knows it now.

use super::mailer::*;
use crate::user::assert_says;

#[test]
fn lines_and_commits_are_counted_under_one_name_and_without_bots_or_reformatting() {
    let user = mailer();
    let longer = format!("{SEND}\n\ndef count(items):\n    return len(items)\n");
    change_as(&user, "alee", "sender.py", &longer, "Count items");
    change_as(&user, "Cy Tabs", "sender.py", &longer.replace("    ", "\t"), "Reformat with tabs");
    change_as(
        &user,
        "dependabot[bot]",
        "sender.py",
        &longer.replace("import time", "import clock as time"),
        "Update it",
    );
    write(&user, ".mailmap", "Ann Lee <Ann.Lee@example.invalid> <alee@example.invalid>\n");
    write(&user, ".github/CODEOWNERS", "* @acme/all\nsender.py @acme/post\n");

    let lead = ask(&user, "who knows sender.py best?")["lead"].to_string();
    assert_says(&lead, "Ann Lee: 7 of 7 lines, 2 of 2 commits");
    assert_says(&lead, "CODEOWNERS names @acme/post.");
    assert!(["alee", "Cy Tabs", "dependabot"].iter().all(|name| !lead.contains(name)), "{lead}");
}

#[test]
fn whoever_added_something_is_named_although_another_rewrote_it() {
    let user = mailer();
    change_as(&user, "Bo Ek", "stamps.py", "def stamp(letter):\n    return letter.fee\n", "Add stamps");
    let rewritten = "def stamp(letter):\n    grams = weigh(letter)\n    zone = locate(letter)\n    return TARIFF[zone] * grams\n";
    change_as(&user, "Di Fox", "stamps.py", rewritten, "Charge by weight");
    let lead = &ask(&user, "who added stamps?")["lead"];
    assert_says(lead, "by Bo Ek");
    assert_says(lead, "Di Fox knows it best now");
}

#[test]
fn someone_who_left_long_ago_does_not_know_it_best_now() {
    let mut user = mailer();
    let mut zones = String::from_iter((0..30).map(|zone| format!("ZONE_{zone} = {zone}\n")));
    user.set("GIT_COMMITTER_DATE", "2014-01-07T12:00:00Z");
    change_as(&user, "Bo Ek", "zones.py", &zones, "Add zones");
    user.set("GIT_COMMITTER_DATE", "2026-01-07T12:00:00Z");
    for (author, lines) in [("Di Fox", "NORTH = 1\nSOUTH = 2\n"), ("Ed Holm", "EAST = 3\n")] {
        zones += lines;
        change_as(&user, author, "zones.py", &zones, "Name more zones");
    }
    let lead = &ask(&user, "who knows zones.py best?")["lead"];
    assert_says(lead, "Di Fox knows it best now");
    assert_says(lead, "Bo Ek: 30 of 33 lines");
}
