//! A slow repository, a heavy question or a caller who leaves holds up nobody else.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::client::Response;
use super::host::{Host, eventually};
use crate::graph::stand_in::{has_ended, ids_in};
use crate::shop::{QUESTION, shopkeeper};
use crate::user::User;

/// Puts a `git` on the user's path that never ends a command whose arguments match `pattern`, while the file
/// `stall` exists. Each such process writes its id to the file `stalled`.
fn install_stalling_git(user: &mut User, pattern: &str) {
    let path = std::env::var("PATH").unwrap();
    let (stall, stalled) = (user.path("stall"), user.path("stalled"));
    let script = format!(
        "#!/bin/sh\nPATH={path:?}\ncase \"$*\" in {pattern})\n  echo $$ >> {stalled:?}\n  \
         while [ -e {stall:?} ]; do sleep 0.05; done\nesac\nexec git \"$@\"\n"
    );
    let git = user.write("bin/git", script);
    fs::set_permissions(git, fs::Permissions::from_mode(0o755)).unwrap();
    user.set("PATH", &format!("{}:{path}", user.path("bin").display()));
}

#[test]
fn requests_that_wait_for_one_repository_take_no_slot_from_the_others() {
    let mut user = shopkeeper();
    user.write("till/drawer.py", "def open_drawer(): pass\n");
    user.text(&["index", "../till", "--no-vectors"]);
    user.text(&["index", "--no-vectors"]);
    // With no index to fall back on, a question about the shop has to wait for as long as this lock is held.
    let manifests =
        user.path("data/repos").read_dir().unwrap().map(|entry| entry.unwrap().path().join("index"));
    let holds_shop = |index: &std::path::PathBuf| {
        fs::read(index.join("manifest"))
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("pricing.py"))
    };
    let index = manifests.into_iter().find(holds_shop).unwrap();
    let lock = fs::File::open(index.join("lock")).unwrap();
    lock.lock().unwrap();
    fs::remove_file(index.join("manifest")).unwrap();
    user.set("INQUEST_EMBEDDINGS", "off");
    user.set("INQUEST_MAX_QUESTIONS", "2");
    let host = Host::start(&user, &[]);

    let cores = std::thread::available_parallelism().unwrap().get();
    let body = json!({ "repo_name": "shop", "query": "tax", "question": QUESTION }).to_string();
    let routes = ["/api/search"].repeat(2 * cores).into_iter().chain(["/api/query"; 2]);
    let waiting: Vec<_> = routes.map(|route| host.begin("POST", route, &[], &body)).collect();
    host.wait_for_metric(&format!(r#"inquest_waiting{{lane="refreshes"}} {}"#, waiting.len()));
    host.wait_for_metric(r#"inquest_running{lane="refreshes"} 1"#);

    let body = json!({ "repo_name": "till", "query": "drawer", "question": "where is open_drawer?" });
    assert_eq!(host.post("/api/search", body.clone()).ok()["results"][0]["file_path"], "drawer.py");
    assert_eq!(host.post("/api/query", body).ok()["found"], true);
    drop(lock);
    for client in waiting {
        assert!(Response::read(client).ok().to_string().contains("shop/pricing.py"));
    }
}

#[test]
fn a_request_that_is_given_up_keeps_its_slot_until_its_git_has_been_killed() {
    let mut user = shopkeeper();
    install_stalling_git(&mut user, "*rev-parse*");
    user.set("INQUEST_MAX_QUESTIONS", "1");
    let host = Host::with_shop(&user);
    user.write("stall", "");
    let body = json!({ "repo_name": "shop", "question": QUESTION, "query": "tax" }).to_string();
    for route in ["/api/query", "/api/query/stream", "/api/history"] {
        user.write("stalled", "");
        let client = host.begin("POST", route, &[], &body);
        let git = eventually("git to start", || ids_in(&user.path("stalled")).pop());
        drop(client);
        host.wait_for_metric(r#"inquest_running{lane="questions"} 0"#);
        assert!(has_ended(&git), "{route}");
    }
}

/// The clock ticks that a process or a thread has computed for, from its `stat` file.
#[cfg(target_os = "linux")]
fn cpu_ticks(folder: &str) -> u64 {
    let stat = fs::read_to_string(format!("{folder}/stat")).unwrap();
    let after_name = stat.rsplit(')').next().unwrap().split_whitespace();
    after_name.skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
}

#[test]
#[cfg(target_os = "linux")]
fn a_heavy_question_is_not_computed_on_the_thread_that_serves_requests() {
    let mut user = shopkeeper();
    let row: String = (0..30_000).map(|number| format!("{number}, ")).collect();
    user.write(
        "shop/shop/rates.py",
        format!("def rate_table():\n    return [{row}]\n{}", "# A comment.\n".repeat(900)),
    );
    user.set("TOKIO_WORKER_THREADS", "1");
    let host = Host::with_shop(&user);
    let process = format!("/proc/{}", host.process_id());
    let tasks = fs::read_dir(format!("{process}/task")).unwrap().map(|task| task.unwrap().path());
    // The worker was started before any thread of tokio's blocking pool, which have the same name.
    let is_tokio =
        |task: &std::path::PathBuf| fs::read_to_string(task.join("comm")).unwrap().starts_with("tokio");
    let worker = tasks.into_iter().find(is_tokio).unwrap().display().to_string();

    let (process_before, worker_before) = (cpu_ticks(&process), cpu_ticks(&worker));
    // One question takes only a few ticks, which is too coarse to compare.
    while cpu_ticks(&process) - process_before < 200 {
        let reply =
            host.post("/api/query", json!({ "question": "how is the rate table built and returned?" })).ok();
        assert_eq!(reply["cited_files"][0]["file_path"], "shop/rates.py");
    }
    let (all, on_worker) = (cpu_ticks(&process) - process_before, cpu_ticks(&worker) - worker_before);
    assert!(on_worker * 4 < all, "{on_worker} of {all} ticks");
}
