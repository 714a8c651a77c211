//! Which commits a span's lines lead back to, and how they rank.

use std::fs;

use crate::repo::*;

const OTHER: &str = "def shipping_cost(parcel):\n    return parcel.weight * PRICE_PER_GRAM\n";

#[test]
fn the_deciding_commit_is_described_and_can_be_headlined() {
    let repo = Repo::new();
    repo.change("tax.py", BEFORE, "Add prices");
    repo.write("CHANGES", "Rounding");
    let message =
        "Round tax half up\n\nInvoices were a \u{1b}cent off.\n\nSigned-off-by: Tést <t@example.com>";
    let hash = repo.change("tax.py", after(), message);

    let commit = &repo.explain("tax.py").commits[0];
    assert_eq!(commit.hash, hash);
    assert_eq!(commit.message, "Round tax half up\n\nInvoices were a cent off.");
    assert_eq!((&*commit.author, &*commit.timestamp), ("Tést", "2023-11-14T23:18:20+01:00"));
    assert_eq!(commit.files_changed, ["tax.py", "CHANGES"]);
    assert_eq!(commit.spans, [0]);
    assert!((0.5..=1.0).contains(&commit.score), "{}", commit.score);
}

#[test]
fn nothing_is_headlined_for_an_unrelated_question() {
    let repo = Repo::with_decision("tax.py");
    let explained = repo.history().explain(
        "why do zebras migrate?",
        &[span("tax.py", 1, &after())],
        5,
        AMPLE,
        &never_cancelled(),
    );
    assert_eq!(explained.commits.len(), 2);
    assert!(explained.commits.iter().all(|commit| commit.score < 0.5), "{explained:?}");
}

#[test]
fn a_message_alone_finds_a_commit() {
    let repo = Repo::with_decision("tax.py");
    let hash = repo.change("README", "Shop", "Drop the cache\n\n订单缓存 served stale invoices.");
    for question in ["why were invoices stale?", "订单"] {
        let commits = repo.history().explain(question, &[], 5, AMPLE, &never_cancelled()).commits;
        assert_eq!(commits.iter().map(|c| (&c.hash, c.spans.len())).collect::<Vec<_>>(), [(&hash, 0)]);
    }
}

#[test]
fn reformatting_is_passed_over() {
    let repo = Repo::with_decision("tax.py");
    let respaced = after().replace("    ", "\t").replace('\'', "\"").replace('\n', "\r\n");
    repo.change("tax.py", &respaced, "Use tabs");
    let wrapped = respaced.replace("up(subtotal * rate)", "up(\r\n\t\tsubtotal * rate,\r\n\t)");
    repo.change("tax.py", wrapped, "Wrap lines");
    assert_decided(&repo.explain("tax.py"));
    repo.change("tax.py", after(), "Join lines");
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn a_rename_is_followed() {
    let repo = Repo::with_decision("tax.py");
    repo.git(&["mv", "tax.py", "vat.pyx"]);
    repo.commit("Give it another name");
    assert_decided(&repo.explain("vat.pyx"));
}

#[test]
fn a_move_within_a_file_is_followed() {
    let repo = Repo::with_decision("tax.py");
    let others: String = (0..20).map(|n| format!("LIMIT_{n} = {n}\n")).collect();
    repo.change("tax.py", after() + &others, "Add limits");
    repo.change("tax.py", others + &after(), "Put limits first");
    assert_decided(&repo.history().explain(
        QUESTION,
        &[span("tax.py", 21, &after())],
        5,
        AMPLE,
        &never_cancelled(),
    ));
}

#[test]
fn a_move_to_another_file_is_followed_even_if_the_line_changed_on_the_way() {
    let repo = Repo::with_decision("shop.py");
    repo.change("shop.py", after() + OTHER, "Add shipping");
    repo.write("shop.py", OTHER);
    repo.change("money/tax.py", after().replace("* rate", "* self.rate"), "Split the module");
    let explained = repo.explain("money/tax.py");
    assert_eq!(subjects(&explained)[0], DECISION);
    assert!(!subjects(&explained).contains(&"Add shipping"));
}

#[test]
fn commits_to_other_lines_are_not_credited() {
    let repo = Repo::with_decision("tax.py");
    for n in 1..=12 {
        repo.change("tax.py", format!("{}{}\nVERSION = {n}\n", "import os\n".repeat(n), after()), "Release");
    }
    assert_decided(&repo.history().explain(
        QUESTION,
        &[span("tax.py", 13, &after())],
        5,
        AMPLE,
        &never_cancelled(),
    ));
}

#[test]
fn a_merge_leads_to_the_commit_on_the_branch() {
    let repo = Repo::new();
    repo.change("tax.py", BEFORE, "Add prices");
    repo.git(&["checkout", "-b", "rounding"]);
    repo.change("tax.py", after(), DECISION);
    repo.git(&["checkout", "main"]);
    repo.change("tax.py", format!("{BEFORE}{OTHER}"), "Add shipping");
    repo.git(&["merge", "rounding", "-m", "Merge the tax rounding"]);
    assert_decided(&repo.history().explain(
        QUESTION,
        &[span("tax.py", 1, &after())],
        5,
        AMPLE,
        &never_cancelled(),
    ));
}

#[test]
fn a_merge_with_a_branch_that_edited_the_file_in_its_old_folder_is_followed() {
    let repo = Repo::new();
    repo.change("shop/tax.py", BEFORE, "Add prices");
    repo.git(&["checkout", "-b", "rounding"]);
    repo.change("shop/tax.py", after(), DECISION);
    repo.git(&["checkout", "main"]);
    repo.git(&["mv", "shop", "src"]);
    repo.commit("Move the package");
    repo.git(&["merge", "rounding", "-m", "Merge"]);
    assert_decided(&repo.explain("src/tax.py"));
}

#[test]
fn a_change_of_operator_and_a_deletion_are_credited() {
    let repo = Repo::with_decision("tax.py");
    let flipped = after().replace("subtotal + tax", "subtotal - tax");
    repo.change("tax.py", &flipped, "Flip");
    repo.change("tax.py", flipped.replace("    check_positive(subtotal, 'subtotal')\n", ""), "Allow refunds");
    let explained = repo.explain("tax.py");
    assert!(["Flip", "Allow refunds"].iter().all(|subject| subjects(&explained).contains(subject)));
}

#[test]
fn bulk_commits_rank_low_and_listed_ones_are_left_out() {
    let repo = Repo::with_decision("tax.py");
    for n in 0..150 {
        repo.write(&format!("module{n}.py"), "import money");
    }
    let bulk =
        repo.change("tax.py", after().replace("round_half_up", "money.half_up"), "Use money everywhere");
    let explained = repo.explain("tax.py");
    assert_eq!(subjects(&explained)[0], DECISION);
    assert_eq!(explained.commits.iter().find(|commit| commit.hash == bulk).unwrap().files_changed.len(), 20);

    repo.write(".git-blame-ignore-revs", format!("# Mechanical\r\n{bulk} # money\r\n"));
    assert_decided(&repo.explain("tax.py"));
}

#[test]
fn uncommitted_edits_do_not_shift_the_lines() {
    let repo = Repo::with_decision("tax.py");
    repo.change("tax.py", after() + &"\n".repeat(5) + OTHER, "Add shipping");
    let edited = after().replace("    return", "    print(tax)\n    return");
    repo.write("tax.py", "# new\n".repeat(10) + &edited + OTHER);
    assert_decided(&repo.history().explain(
        QUESTION,
        &[span("tax.py", 11, &edited)],
        5,
        AMPLE,
        &never_cancelled(),
    ));
}

#[test]
fn of_two_copies_the_one_at_the_spans_lines_is_followed() {
    let repo = Repo::with_decision("tax.py");
    repo.change("tax.py", after() + OTHER + &after(), "Copy it");
    let ask = |line| {
        repo.history().explain(QUESTION, &[span("tax.py", line, &after())], 5, AMPLE, &never_cancelled())
    };
    assert_decided(&ask(1));
    assert_eq!(subjects(&ask(8)), ["Copy it"]);
}

#[test]
fn odd_paths_have_their_history() {
    let repo = Repo::new();
    let paths = ["a b.py", "a:b.py", ":(top)x.py", "it's \"so\".py", "-rf.py", "größe/税.PY", "*.py", "a\tb"];
    for (n, path) in paths.into_iter().enumerate() {
        // Distinct contents, or each would be a copy of the first.
        repo.change(path, format!("{BEFORE}# {n}\n"), "Add prices");
        repo.change(path, format!("{}# {n}\n", after()), DECISION);
        let explained = repo.explain(path);
        assert_decided(&explained);
        assert_eq!(explained.commits[0].files_changed, [path]);
    }
}

#[test]
fn other_encodings_and_line_ends_have_their_history() {
    let utf16 = |text: &str| {
        "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
    };
    let latin1 = |text: &str| [b"# gr\xf6\xdfe\n", text.as_bytes()].concat();
    let lone_cr = |text: &str| text.trim_end().replace('\n', "\r").into_bytes();
    let with_bom = |text: &str| format!("\u{feff}{text}").into_bytes();
    let encodings: [fn(&str) -> Vec<u8>; 4] = [utf16, latin1, lone_cr, with_bom];
    for encode in encodings {
        let repo = Repo::new();
        repo.change("tax.py", encode(BEFORE), "Add prices");
        repo.change("tax.py", encode(&after()), DECISION);
        assert_decided(&repo.history().explain(
            QUESTION,
            &[span("tax.py", 1, &after())],
            5,
            AMPLE,
            &never_cancelled(),
        ));
    }
}

#[test]
fn odd_messages_spans_and_questions_are_survived() {
    let repo = Repo::with_decision("tax.py");
    repo.change("a.py", format!("x {}", "🙂".repeat(500)), "");
    repo.change("a.py", format!("y {}", "🙂".repeat(501)), &format!(":100644 x\n\n{}", "🙂 ".repeat(9000)));
    let content = fs::read_to_string(repo.root.join("a.py")).unwrap();
    let odd =
        [span("a.py", u32::MAX, &content), span("a.py", 0, ""), span("../x\n", 1, "x"), span("", 1, "x")];
    let explained =
        repo.history().explain("what is \"a, b\" OR c::d*? --flag", &odd, 5, AMPLE, &never_cancelled());
    assert!(explained.commits[0].message.ends_with('…') && explained.commits[0].message.len() < 4100);
    assert_eq!(repo.history().explain("", &[], 5, AMPLE, &never_cancelled()).commits, []);
    assert_decided(&repo.explain("tax.py"));
}

/// Every line is unique and never resembles another, so blame's answer is the only right one.
#[test]
fn any_sequence_of_edits_credits_what_blame_does() {
    let repo = Repo::new();
    let mut seed = 7u64;
    let mut random = |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let mut lines: Vec<String> = Vec::new();
    for n in 0..40 {
        for k in 0..=random(3) {
            lines.insert(random(lines.len() + 1), format!("name_{n}_{k} = value_{n}_{k}\n"));
        }
        if n % 3 == 2 {
            lines.remove(random(lines.len()));
        }
        repo.change("a.py", lines.concat(), &format!("Step {n}"));
    }
    let history = repo.history();
    for (at, blamed) in repo.git(&["blame", "-ls", "--root", "a.py"]).lines().enumerate() {
        let explained = history.explain(
            &lines[at],
            &[span("a.py", at as u32 + 1, &lines[at])],
            1,
            AMPLE,
            &never_cancelled(),
        );
        assert_eq!(explained.commits[0].hash, blamed[..40], "line {at}");
    }
}
