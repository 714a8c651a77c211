//! Kills, a full disk and damage: no answered question is forgotten, and nothing has to be deleted by hand.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::shop::{QUESTION, commit, shopkeeper};
use crate::user::{User, assert_says, column, succeeded, verified_citations};
use crate::vectors::with_endpoint;

const STOCK_FILES: usize = 12;

/// Rewrites a dozen files, each with a function that is named after the round.
fn restock(user: &User, round: usize) {
    for item in 0..STOCK_FILES {
        user.write(
            &format!("shop/stock/item{item}.py"),
            format!("def count_{round}_of_{item}():\n    return {round}\n"),
        );
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
fn a_hundred_kills_at_random_points_lose_no_trace_and_leave_a_whole_index() {
    let (user, _endpoint) = with_endpoint();
    user.text(&["ask", QUESTION]);
    let (mut kills, mut acknowledged, mut seed) = (0, Vec::new(), 7_u64);
    // How long each command takes when it is left alone. Kills are spread over that time.
    let commands: [&[&str]; 2] = [&["index"], &["ask", "--json", QUESTION]];
    let mut lifetimes = commands.map(|command| {
        restock(&user, command.len());
        let started = Instant::now();
        user.text(command);
        started.elapsed()
    });

    for round in 10.. {
        let which = usize::from(round % 4 == 0);
        restock(&user, round);
        commit(&user, "Restock");
        if round % 5 == 0 {
            user.text(&["repos", "remove", "shop"]);
        }
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let mut victim =
            user.command(commands[which]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(lifetimes[which].mul_f64((seed >> 40) as f64 / f64::from(1 << 24)));
        victim.kill().unwrap();
        let Output { status, stdout, .. } = victim.wait_with_output().unwrap();
        acknowledged.extend(serde_json::from_slice::<Value>(&stdout).map(|reply| reply["trace_id"].clone()));
        if status.signal().is_none() {
            assert!(status.success());
            lifetimes[which] = lifetimes[which].mul_f64(0.9);
        } else if which == 0 {
            kills += 1;
        }

        for repository in user.json(&["repos"])["repositories"].as_array().unwrap() {
            assert_eq!(repository["files"], 7 + STOCK_FILES, "round {round}: {repository}");
        }
        let symbol = format!("count_{round}_of_3");
        let reply = user.json(&["ask", &symbol]);
        assert_eq!(reply["cited_files"][0]["chunk_name"], symbol, "{reply}");
        assert!(!reply["warnings"].to_string().contains("damaged"), "{reply}");
        acknowledged.push(reply["trace_id"].clone());
        if kills == 100 {
            break;
        }
    }

    let traces = user.json(&["trace", "list", "-n", "1000"]);
    let recorded = column(&traces["traces"], "trace_id");
    assert!(acknowledged.iter().all(|id| recorded.contains(&id.as_str().unwrap())));
    user.text(&["index"]);
    assert_eq!(user.json(&["repos", "show"])["vector_coverage"], 1.0);
}

/// Runs a command of which no write to a file succeeds.
fn with_no_room(user: &User, arguments: &[&str]) -> Output {
    let limited = ["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_inquest")];
    user.program("sh", &[&limited, arguments].concat()).output().unwrap()
}

#[test]
fn on_a_full_disk_the_last_index_answers_and_says_what_was_not_saved() {
    let user = shopkeeper();
    let first = user.json(&["ask", QUESTION]);
    user.write("shop/gifts.py", "def gift_wrap(): pass\n");

    let reply: Value =
        serde_json::from_str(&succeeded(with_no_room(&user, &["ask", "--json", QUESTION]))).unwrap();
    assert_eq!(reply["cited_files"], first["cited_files"]);
    assert_says(&reply["warnings"], "the latest changes are not included");
    assert_says(&reply["warnings"], "this answer was not recorded");
    assert_says(succeeded(with_no_room(&user, &["search", "parcel_weight"])), "shop/shipping.py");
    assert!(!succeeded(with_no_room(&user, &["ask", QUESTION])).contains("inquest trace"));
    let index = with_no_room(&user, &["index", "--no-vectors"]);
    assert_eq!(index.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&index.stderr), "Check the free space");

    assert_eq!(user.last_trace()["trace_id"], first["trace_id"]);
    let reply = user.json(&["ask", "gift_wrap"]);
    assert_eq!(
        (&reply["cited_files"][0]["file_path"], &reply["warnings"]),
        (&"gifts.py".into(), &serde_json::json!([]))
    );
}

#[test]
fn a_first_question_on_a_full_disk_fails_cleanly_and_works_once_there_is_room() {
    let user = shopkeeper();
    let output = with_no_room(&user, &["ask", QUESTION]);
    assert_eq!(output.status.code(), Some(1));
    assert_says(String::from_utf8_lossy(&output.stderr), "free space");
    assert!(verified_citations(&user.json(&["ask", QUESTION]), &user.cwd) > 0);
}

#[test]
fn any_file_of_an_index_may_be_garbled_cut_or_lost() {
    let (user, _endpoint) = with_endpoint();
    user.text(&["index"]);
    let whole = user.json(&["ask", QUESTION]);
    let damages: [fn(&Path); 3] = [
        |path| {
            fs::write(path, Vec::from_iter(fs::read(path).unwrap().iter().map(|byte| byte ^ 0x20))).unwrap()
        },
        |path| {
            fs::write(path, fs::read(path).map(|bytes| bytes[..bytes.len() / 2].to_vec()).unwrap()).unwrap()
        },
        |path| fs::remove_file(path).unwrap(),
    ];
    let stored = || {
        let mut files = files_under(&user.path("data/repos"));
        files.retain(|path| path.metadata().unwrap().len() > 0);
        files.sort();
        files
    };
    assert!(stored().len() >= 5, "{:?}", stored());
    for (damage, place) in
        damages.iter().flat_map(|damage| (0..stored().len()).map(move |place| (damage, place)))
    {
        let path = &stored()[place];
        damage(path);
        let reply = user.json(&["ask", QUESTION]);
        assert_eq!(reply["commits"], whole["commits"], "{path:?}");
        assert!(verified_citations(&reply, &user.cwd) > 0, "{path:?}");
        if path.extension().is_some_and(|extension| extension == "segment") {
            assert_says(&reply["warnings"], "was damaged and has been rebuilt");
        }
        user.text(&["index"]);
        assert_eq!(user.json(&["repos", "show"])["vector_coverage"], 1.0, "{path:?}");
    }
}

#[test]
fn two_indexers_and_questions_among_them_all_succeed() {
    let (user, _endpoint) = with_endpoint();
    for round in 0..3 {
        restock(&user, round);
        let commands: [&[&str]; 4] =
            [&["index"], &["index"], &["ask", "--json", QUESTION], &["search", "tax"]];
        let start =
            |command| user.command(command).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let printed = commands.map(start).map(|child| succeeded(child.wait_with_output().unwrap()));
        assert!(verified_citations(&serde_json::from_str(&printed[2]).unwrap(), &user.cwd) > 0);
        let status = user.json(&["repos", "show"]);
        assert_eq!((&status["files"], &status["vector_coverage"]), (&(7 + STOCK_FILES).into(), &1.0.into()));
    }
    assert_eq!(column(&user.json(&["repos"])["repositories"], "name"), ["shop"]);
}

#[test]
#[cfg(target_os = "linux")]
fn every_file_is_indexed_under_a_limit_on_address_space() {
    let user = shopkeeper();
    let limited = |arguments: &[&str]| {
        let script = ["-c", "ulimit -v 4000000 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_inquest")];
        // Each thread of the C library's allocator takes address space, and a large machine starts many.
        let mut command = user.program("sh", &[&script, arguments, &["--json"]].concat());
        command.env("MALLOC_ARENA_MAX", "4");
        serde_json::from_str::<Value>(&succeeded(command.output().unwrap())).unwrap()
    };
    restock(&user, 1);
    assert_eq!(limited(&["search", "count_1_of_3"])["results"][0]["chunk_name"], "count_1_of_3");
    restock(&user, 2);
    let reply = limited(&["ask", "where is count_2_of_7 defined?"]);
    assert_eq!(reply["cited_files"][0]["chunk_name"], "count_2_of_7");
    assert_eq!(reply["degraded"], false);

    let status = user.json(&["repos", "show"]);
    assert_eq!(status["files"], 7 + STOCK_FILES);
    assert!(column(&status["skipped"], "reason").is_empty());
}
