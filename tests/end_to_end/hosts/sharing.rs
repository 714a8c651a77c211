//! Hosts on one PostgreSQL as one service.

use inquest_stand_in::{Reply, Server};
use serde_json::{Value, json};

use super::door::State;
use super::team::*;
use crate::server::host::{Host, eventually};
use crate::shop::QUESTION;
use crate::user::{assert_says, verified_citations};

#[test]
fn a_url_added_on_one_host_is_asked_on_any_at_the_recorded_commit() {
    let team = Team::on_postgres();
    let recorded = team.push("wrap");
    let (first, _home) = team.host(&[]);
    team.add(&first);
    let later = team.push("ribbon");

    let (second, home) = team.host(&[]);
    let shop = listed(&second);
    assert_eq!(
        (&shop["commit"], &shop["files"], &shop["problem"]),
        (&json!(recorded), &json!(8), &Value::Null)
    );
    assert!(!has_files(&home));
    let reply = ask(&second).ok();
    assert!(verified_citations(&reply, &team.keeper.cwd) > 0);
    assert_says(&reply["commits"], "Round tax to the nearest cent");
    assert!(has(&second, "wrap") && !has(&second, "ribbon"));
    assert_eq!(trace_of(&first, &reply).ok()["reply"], reply);

    assert_done(&first, &refresh(&second));
    for host in [&first, &second] {
        eventually("the new commit", || has(host, "ribbon").then_some(()));
        assert_eq!(listed(host)["commit"], later);
    }
    assert_eq!(team.member(&[]).json(&["ask", "--repo", "shop", QUESTION])["found"], true);

    first.send("DELETE", "/api/repositories/shop", &[], "").ok();
    eventually("the other's copy to go", || (!has_files(&home)).then_some(()));
    eventually("the other to refuse", || (ask(&second).status == 404).then_some(()));
}

#[test]
fn a_host_that_cannot_fetch_answers_from_what_it_has_and_says_so() {
    let team = Team::on_postgres();
    let (writer, behind) = (team.member(&[]), team.member(&[]));
    writer.text(&["index", &team.url()]);
    behind.text(&["search", "--repo", "shop", "tax"]);
    team.push("wrap");
    writer.text(&["index", "shop"]);

    team.forge.set(State::Shut);
    let ((empty, _home), behind) = (team.host(&[]), Host::start(&behind, &[]));
    assert_says(ask(&empty).refusal(503), "this host has no copy of shop yet: could not fetch");
    assert_says(&ask(&behind).ok()["warnings"], "the latest changes to shop may not be included");

    team.forge.set(State::Open);
    eventually("it to catch up", || has(&behind, "wrap").then_some(()));
    assert_eq!(ask(&behind).ok()["warnings"], json!([]));
}

#[test]
fn a_folder_belongs_to_its_host() {
    let team = Team::on_postgres();
    let ((owner, _home), (other, _other_home)) =
        (team.host(&[("INQUEST_HOST_NAME", "attic")]), team.host(&[]));
    let folder = |name| json!({ "repo_path": team.keeper.cwd, "repo_name": name });
    owner.post("/api/index", folder("shop")).ok();
    assert_says(ask(&other).refusal(503), "`shop` is a folder on the host attic");
    assert_says(&listed(&other)["problem"], "attic");
    other.post("/api/repositories/shop/refresh", json!({})).refusal(503);
    other.post("/api/jobs", folder("shop")).refusal(409);

    other.post("/api/index", folder("theirs")).ok();
    assert_eq!(ask(&owner).ok()["found"], true);
    other.send("DELETE", "/api/repositories/shop", &[], "").ok();
    let left = listed(&other);
    assert_eq!((&left["name"], &left["problem"]), (&json!("theirs"), &Value::Null));
}

#[test]
fn each_vector_is_computed_once() {
    let endpoint = Server::start(|request| {
        let body = request.json();
        let vector = |(index, text): (usize, &Value)| json!({ "index": index, "embedding": [9, text.to_string().len()] });
        let data: Vec<Value> = body["input"].as_array().unwrap().iter().enumerate().map(vector).collect();
        Reply::json(200, json!({ "data": data }))
    });
    let times_embedded = |name: &str| -> usize {
        endpoint.received().iter().map(|request| request.body.matches(&format!("def {name}(")).count()).sum()
    };
    let (team, url) = (Team::on_postgres(), endpoint.url());
    let settings = [("INQUEST_EMBEDDINGS", url.as_str()), ("INQUEST_EMBEDDINGS_MODEL", "lengths")];
    let hosts = [team.host(&settings), team.host(&settings)];
    let fill = |function: &str| {
        for (host, _) in &hosts {
            eventually("the commit", || has(host, function).then_some(()));
        }
        for (host, _) in &hosts {
            eventually("every vector", || (listed(host)["vector_coverage"] == 1.0).then_some(()));
        }
    };
    team.push("wrap");
    team.add(&hosts[0].0);
    fill("wrap");
    team.push("ribbon");
    assert_done(&hosts[1].0, &refresh(&hosts[1].0));
    fill("ribbon");
    assert_eq!(["parcel_weight", "wrap", "ribbon"].map(times_embedded), [1, 1, 1]);

    hosts[0].0.send("DELETE", "/api/repositories/shop", &[], "").ok();
    assert_eq!(team.database().query("SELECT count(*) FROM vectors"), "0");
}

#[test]
fn credentials_reach_git_and_are_never_stored() {
    let forge = Server::start(|request| match request.header("authorization") {
        Some(_) => Reply::text(404, ""),
        None => Reply::text(401, "").with_header("www-authenticate", "Basic realm=\"shop\""),
    });
    let (team, address) = (Team::on_postgres(), forge.url().replace("http://", ""));
    let ((host, home), _other) = (team.host(&[("INQUEST_GIT_HOSTS", &address)]), team.host(&[]));
    let job =
        host.post("/api/jobs", json!({ "repo_url": format!("http://user:sesame@{address}/shop") })).ok();
    let job = host.finished(&job).to_string();
    assert!(
        forge
            .received()
            .iter()
            .any(|request| request.header("authorization") == Some("Basic dXNlcjpzZXNhbWU="))
    );
    let stored = team.database().query("SELECT jobs::text FROM jobs");
    for text in [&job, &stored] {
        assert!(text.contains("could not fetch") && !text.contains("sesame"), "{text}");
    }
    assert!(!host.log().contains("sesame") && !has_files(&home));
}

#[test]
fn a_question_with_a_nul_is_recorded() {
    let team = Team::on_postgres();
    let (host, _home) = team.host(&[]);
    team.add(&host);
    let question = "why is\0 tax rounded?";
    let reply = host.post("/api/query", json!({ "repo_name": "shop", "question": question })).ok();
    assert_eq!(trace_of(&host, &reply).ok()["question"], question);
}
