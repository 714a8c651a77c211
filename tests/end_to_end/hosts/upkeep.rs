//! What a server does by itself.

use super::door::State;
use super::team::*;
use crate::server::host::{Host, eventually};
use crate::shop::QUESTION;
use crate::user::column;

#[test]
fn a_repository_refreshes_itself_and_outlives_a_failure_to() {
    let team = Team::on_sqlite();
    let (host, _home) = team.host(&[("INQUEST_REFRESH_SECONDS", "1")]);
    team.add(&host);
    team.forge.set(State::Shut);
    eventually("it to be logged", || host.log().contains("shop was not refreshed").then_some(()));
    assert_eq!(ask(&host).ok()["found"], true);

    let commit = team.push("wrap");
    team.forge.set(State::Open);
    eventually("the new commit", || (listed(&host)["commit"] == commit && has(&host, "wrap")).then_some(()));
    assert_eq!(column(&host.get("/api/jobs").ok()["jobs"], "state"), ["done"]);
}

#[test]
fn traces_older_than_the_setting_are_deleted() {
    let team = Team::on_postgres();
    let user = team.member(&[]);
    user.write("data/config.toml", "[storage]\ntrace_days = 30\n");
    let [old, recent] = [31, 29].map(|days| {
        let reply = user.json(&["ask", "--repo", &team.url(), QUESTION]);
        let then = jiff::Timestamp::now() - jiff::SignedDuration::from_hours(days * 24);
        let id = reply["trace_id"].as_str().unwrap();
        team.database().query(&format!("UPDATE traces SET timestamp = '{then:.3}' WHERE trace_id = '{id}'"));
        reply
    });
    let host = Host::start(&user, &[]);
    eventually("the old trace to go", || (trace_of(&host, &old).status == 404).then_some(()));
    trace_of(&host, &recent).ok();
}
