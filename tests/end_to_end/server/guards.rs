//! What the server refuses. Each refusal has a twin that is allowed.

use serde_json::json;

use super::host::Host;
use crate::shop::{QUESTION, shopkeeper};
use crate::user::{User, assert_says};

#[test]
fn other_hosts_and_origins_are_refused_until_they_are_named() {
    let user = User::new();
    let host =
        Host::start(&user, &["--allow-origin", "http://localhost:5173/", "--allow-host", "Inquest.Test"]);
    let with = |name, value| host.send("GET", "/api/repositories", &[(name, value)], "");
    for name in ["localhost:8000", "[::1]:8000", "inquest.test"] {
        with("host", name).ok();
    }
    for name in ["rebound.test", "localhost.rebound.test", "127.0.0.1.rebound.test"] {
        assert_says(with("host", name).refusal(403), "--allow-host");
    }
    for origin in ["http://other.test", "null", "http://localhost:5174"] {
        let response = with("origin", origin);
        assert_says(response.refusal(403), "--allow-origin");
        assert_eq!(response.header("access-control-allow-origin"), None);
    }
    let own = format!("http://{}", host.address);
    with("origin", &own).ok();
    assert_eq!(
        with("origin", "http://localhost:5173").header("access-control-allow-origin"),
        Some("http://localhost:5173")
    );
    let asked = [("origin", "http://localhost:5173"), ("access-control-request-headers", "content-type")];
    let preflight = host.send("OPTIONS", "/api/query", &asked, "");
    assert_eq!(
        (preflight.status, preflight.header("access-control-allow-headers")),
        (204, Some("content-type"))
    );
    assert_says(host.get("/").header("content-security-policy").unwrap(), "default-src 'none'");
}

#[test]
fn settings_that_are_unsafe_or_wrong_stop_the_start() {
    let mut user = User::new();
    assert_says(user.error(&["serve", "--listen", "0.0.0.0:0"]), "set INQUEST_TOKEN");
    assert_says(user.error(&["serve", "--listen", "8000 please"]), "such as 127.0.0.1:8000");
    assert_says(user.error(&["serve", "--allow-origin", "*"]), "is no origin");
    assert_says(user.error(&["serve", "--root", "nowhere"]), "is no folder");
    let first = Host::start(&user, &[]);
    assert_says(user.error(&["serve", "--listen", &first.address]), "--listen");
    user.write("data/config.toml", "[server]\nmax_question = 3\n");
    assert_says(user.error(&["serve"]), "max_questions");
    user.write("data/config.toml", "[server]\ngit_schemes = [\"file\"]\n");
    assert_says(user.error(&["serve"]), "use roots for folders");
    user.set("INQUEST_ASK_TOKEN", "guest");
    assert_says(user.error(&["serve"]), "set INQUEST_TOKEN too");
}

#[test]
fn the_ask_token_reads_and_only_the_full_one_changes() {
    let mut user = shopkeeper();
    user.set("INQUEST_TOKEN", "full-secret");
    user.set("INQUEST_ASK_TOKEN", "ask-secret");
    let mut host = Host::start(&user, &[]);
    let document = host.get("/openapi.json").ok();
    for token in [None, Some("full-secre"), Some("full-secrets")] {
        host.token = token.map(String::from);
        for (path, methods) in
            document["paths"].as_object().unwrap().iter().filter(|(path, _)| *path != "/health")
        {
            for method in methods.as_object().unwrap().keys() {
                host.send(&method.to_uppercase(), &path.replace(['{', '}'], ""), &[], "{}").refusal(401);
            }
        }
        host.post("/mcp", json!({})).refusal(401);
    }
    assert_eq!((host.get("/health").status, host.get("/").status), (200, 200));

    let index = json!({ "repo_name": "shop", "repo_path": "." });
    host.token = Some("full-secret".into());
    host.post("/api/index", index.clone()).ok();
    host.token = Some("ask-secret".into());
    assert_eq!(host.get("/api/access").ok()["access"], "ask");
    host.post("/api/query", json!({ "question": QUESTION, "repo_name": "shop" })).ok();
    for path in ["/api/index", "/api/jobs", "/api/repositories/shop/refresh"] {
        assert_says(host.post(path, index.clone()).refusal(403), "can only ask");
    }
    host.send("DELETE", "/api/repositories/shop", &[], "").refusal(403);
    assert!(!host.log().contains("secret"));
}

#[test]
fn nothing_outside_the_roots_is_indexed_or_asked() {
    let user = shopkeeper();
    user.write("shop-private/plans.md", "# Plans\n\nTax is to be rounded down.\n");
    let private = user.path("shop-private").display().to_string();
    std::os::unix::fs::symlink(&private, user.path("shop/link")).unwrap();
    let host = Host::with_shop(&user);
    let index =
        |field: &str, value: &str| host.post("/api/index", json!({ "repo_name": "other", field: value }));
    for path in [&private, "../shop-private", "link", "link/absent", "../absent", "absent/../../shop-private"]
    {
        assert_says(index("repo_path", path).refusal(403), "--root");
    }
    assert_says(index("repo_path", "absent").refusal(422), "no folder");
    assert_says(index("repo_url", &format!("file://{private}")).refusal(403), "the folder's path");
    assert_says(index("repo_url", &private).refusal(422), "names no host");
    for name in [&private, "../shop-private", "."] {
        host.post("/api/query", json!({ "question": QUESTION, "repo_name": name })).refusal(404);
    }
    let wider = Host::start(&user, &["--root", &private]);
    wider.post("/api/index", json!({ "repo_name": "other", "repo_path": private })).ok();
}

#[test]
fn a_url_is_cloned_only_from_an_allowed_host_and_scheme() {
    let forge = inquest_stand_in::Server::start(|_| inquest_stand_in::Reply::text(404, "no such repository"));
    let (url, mut user) = (json!({ "repo_url": format!("{}/team/shop.git", forge.url()) }), User::new());
    let allowed = ["--git-host", &forge.url().replace("http://", "")].map(String::from);
    let allowed = [allowed[0].as_str(), allowed[1].as_str()];
    Host::start(&user, &allowed).post("/api/index", url.clone()).refusal(403);
    user.set("INQUEST_GIT_SCHEMES", "https, http");
    assert_says(Host::start(&user, &[]).post("/api/index", url.clone()).refusal(403), "git_hosts");
    assert!(forge.received().is_empty());
    Host::start(&user, &allowed).post("/api/index", url).refusal(422);
    assert!(forge.received()[0].path.starts_with("/team/shop.git/"));
}

#[test]
fn a_request_names_a_preset_and_never_a_file() {
    let user = shopkeeper();
    let text = user.text(&["presets", "show", "offline"]);
    let file = user.write("data/presets/ours.toml", &text);
    user.write("shop/theirs.toml", &text);
    let host = Host::with_shop(&user);
    let ask = |preset: &str| {
        host.post("/api/query", json!({ "question": QUESTION, "repo_name": "shop", "preset": preset }))
    };
    assert_eq!(ask("ours").ok()["preset"], "ours");
    for preset in [&file, "theirs.toml", "./theirs.toml", "theirs", "../presets/ours"] {
        ask(preset).refusal(422);
    }
    assert_says(ask("classic").refusal(422), "no provider is chosen");
}

#[test]
fn a_long_body_or_question_gets_413() {
    let user = shopkeeper();
    let host = Host::with_shop(&user);
    let ask = |length: usize| {
        host.post("/api/query", json!({ "question": "tax ".repeat(length / 4), "repo_name": "shop" }))
    };
    ask(20_000).ok();
    assert_says(ask(20_004).refusal(413), "20000 or fewer");
    assert_says(ask(270_000).refusal(413), "256 KiB");
}
