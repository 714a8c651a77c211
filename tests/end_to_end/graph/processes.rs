//! A program that hangs, crashes, talks nonsense or floods.

use std::process::{Command, Stdio};

use serde_json::json;

use super::client::Client;
use super::stand_in::{
    Replay, eventually, graph, graph_error, has_ended, ids_in, install, install_hanging, state,
};
use crate::shop::shopkeeper;
use crate::user::{User, assert_says};

#[test]
fn a_hang_ends_at_its_tools_timeout_and_leaves_no_process() {
    let mut user = User::new();
    let ids = install_hanging(&mut user);
    user.write("data/config.toml", "[graph]\ntimeout_ms = 1000\nindex_timeout_ms = 1500");
    assert_says(
        user.error(&["graph", "list_projects"]),
        "within 1000 ms and was stopped; raise `timeout_ms`",
    );
    let message = graph_error(&user, "index_repository", json!({ "repoPath": "." }));
    assert_says(message, "within 1500 ms and was stopped; raise `index_timeout_ms`");
    assert_eq!(ids_in(&ids).len(), 4);
    eventually("all have ended", || ids_in(&ids).iter().all(|id| has_ended(id)));
}

#[test]
fn a_crash_garbage_and_a_flood_are_each_a_clear_error() {
    let mut user = User::new();
    for (script, expected) in [
        ("kill -SEGV $$", "(ended by a signal): it printed nothing"),
        ("echo level=info x >&2; echo 'error: no daemon' >&2; exit 1", "(exit code 1): error: no daemon;"),
        ("printf '\\377\\033[2J{'", "its output starts"),
        ("printf '{\"content\":[{\"text\":\"cut'", "no usable reply"),
        ("echo '{\"content\":7}'", "no usable reply"),
        ("echo '{\"structuredContent\":{}}'; exit 9", "exit code 9"),
        ("exec yes", "printed more than 16 MiB"),
        ("exec yes >&2", "printed more than 16 MiB"),
    ] {
        install(&mut user, script);
        let message = user.error(&["graph", "list_projects"]);
        assert_says(&message, expected);
        assert!(message.len() < 1_000 && !message.contains('\u{1b}'), "{message}");
    }
}

#[test]
fn the_program_gets_no_key_and_may_talk_before_it_reads() {
    let mut user = User::new();
    let reply = r#"{\"structuredContent\":{\"saw\":\"$GROQ_API_KEY$INQUEST_TOKEN$CBM_CACHE_DIR\",\"read\":$(wc -c)}}"#;
    install(&mut user, &format!("head -c 300000 /dev/zero >&2\necho \"{reply}\""));
    for name in ["GROQ_API_KEY", "INQUEST_TOKEN", "CBM_CACHE_DIR"] {
        user.set(name, name);
    }
    let arguments =
        json!({ "project": "p", "mode": "update", "format": "json", "content": "x".repeat(100_000) });
    let size = arguments.to_string().len();
    assert_eq!(graph(&user, "manage_adr", arguments), json!({ "saw": "CBM_CACHE_DIR", "read": size }));
}

#[test]
fn a_signal_to_inquest_ends_the_program_too() {
    for (signal, code) in [("-INT", 130), ("-TERM", 143)] {
        let mut user = User::new();
        let ids = install_hanging(&mut user);
        let mut inquest = user.command(&["graph", "list_projects"]).stderr(Stdio::null()).spawn().unwrap();
        eventually("it has started", || ids_in(&ids).len() == 2);
        Command::new("kill").args([signal, &inquest.id().to_string()]).status().unwrap();
        assert_eq!(inquest.wait().unwrap().code(), Some(code));
        eventually("both have ended", || ids_in(&ids).iter().all(|id| has_ended(id)));
    }
}

#[test]
fn eight_children_run_at_once_and_a_cancelled_one_is_reaped_and_makes_room() {
    let mut user = User::new();
    let ids = install_hanging(&mut user);
    let mut client = Client::start(&user, &[]);
    let call = json!({ "name": "codebase_list_projects" });
    let first = client.send("tools/call", call.clone());
    eventually("the first has started", || ids_in(&ids).len() == 2);
    let others: Vec<u64> = (0..8).map(|_| client.send("tools/call", call.clone())).collect();
    eventually("eight have started", || ids_in(&ids).len() >= 16);
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert_eq!(ids_in(&ids).len(), 16);

    client.cancel(first);
    eventually("the first is reaped", || state(&ids_in(&ids)[0]).is_empty());
    eventually("the ninth has started", || ids_in(&ids).len() == 18);
    others.into_iter().for_each(|id| client.cancel(id));
    eventually("all have ended", || ids_in(&ids).iter().all(|id| has_ended(id)));
    assert_says(client.text("list_repositories", json!({})), "None yet");
}

#[test]
fn the_program_is_not_run_where_the_repositorys_git_settings_would_start_another() {
    let mut user = shopkeeper();
    let replay = Replay::install(&mut user);
    replay.holds(&[("srv-shop", &user.cwd)]);
    let calls = [
        ("index_repository", json!({ "repoPath": user.cwd })),
        ("detect_changes", json!({ "project": "shop" })),
    ];
    for (tool, arguments) in &calls {
        replay.answers(tool, json!({ "status": "done" }));
        assert_eq!(graph(&user, tool, arguments.clone())["status"], "done");
    }
    replay.calls();
    user.git(&["config", "filter.strip.clean", "./strip.sh"]);
    for (tool, arguments) in calls {
        assert_says(graph_error(&user, tool, arguments), "the git setting `filter.strip.clean`");
    }
    assert_eq!(replay.called(), ["list_projects"]);
}
