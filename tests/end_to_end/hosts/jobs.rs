//! Names and limits of jobs.

use inquest_stand_in::{Reply, Server};
use serde_json::json;

use super::door::State;
use super::team::*;
use crate::server::host::eventually;
use crate::shop::commit;
use crate::user::{assert_says, column};

#[test]
fn a_full_queue_refuses_and_a_queued_name_is_taken() {
    let team = Team::on_sqlite();
    let (host, _home) = team.host(&[("INQUEST_QUEUED_JOBS", "1")]);
    let submit = |name| host.post("/api/jobs", json!({ "repo_url": team.url(), "repo_name": name }));
    team.forge.set(State::Stalled);
    wait_until_cloning(&host, &submit("first").ok());
    let second = submit("second").ok();
    assert_eq!(submit("second").ok()["id"], second["id"]);
    assert_says(submit("third").refusal(429), "the queue is full");
    submit("a/b").refusal(422);
    host.post("/api/jobs", json!({ "repo_path": team.keeper.cwd, "repo_name": "first" })).refusal(409);

    team.forge.set(State::Open);
    assert_done(&host, &second);
    assert_eq!(column(&host.get("/api/repositories").ok()["repositories"], "name"), ["second"]);
}

#[test]
fn a_clone_beyond_a_limit_fails_and_leaves_nothing() {
    let team = Team::on_sqlite();
    team.keeper.write("shop/large.txt", "x".repeat(2_000_000));
    commit(&team.keeper, "Grow");
    for (limit, forge) in
        [("INQUEST_CLONE_MEGABYTES", State::Open), ("INQUEST_CLONE_SECONDS", State::Stalled)]
    {
        team.forge.set(forge);
        let (host, home) = team.host(&[(limit, "1")]);
        assert_says(&host.finished(&team.submit(&host))["error"], limit);
        assert!(listed(&host).is_null() && !has_files(&home));
    }
}

#[test]
fn a_redirect_is_no_way_to_another_host() {
    let elsewhere = Server::start(|_| Reply::text(200, ""));
    let target = elsewhere.url();
    let forge = Server::start(move |request| {
        Reply::text(302, "").with_header("location", &format!("{target}{}", request.path))
    });
    let team = Team::on_sqlite();
    let (host, _home) = team.host(&[("INQUEST_GIT_HOSTS", &forge.url().replace("http://", ""))]);
    let job = host.post("/api/jobs", json!({ "repo_url": format!("{}/shop", forge.url()) })).ok();
    assert_says(&host.finished(&job)["error"], "redirects to another address");
    assert!(elsewhere.received().is_empty());
}

#[test]
fn removing_a_repository_ends_its_job() {
    let team = Team::on_sqlite();
    let (host, home) = team.host(&[]);
    team.add(&host);
    team.forge.set(State::Stalled);
    let job = refresh(&host);
    wait_until_cloning(&host, &job);
    assert_eq!(ask(&host).ok()["warnings"], json!([]));
    host.send("DELETE", "/api/repositories/shop", &[], "").ok();
    assert_says(&host.finished(&job)["error"], "the repository was removed");
    eventually("its files to go", || (!has_files(&home)).then_some(()));
    ask(&host).refusal(404);
}
