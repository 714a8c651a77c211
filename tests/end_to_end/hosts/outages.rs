//! PostgreSQL going away and coming back.

use serde_json::{Value, json};

use super::door::State;
use super::team::*;
use crate::server::host::{Host, eventually};
use crate::shop::QUESTION;
use crate::user::assert_says;

#[track_caller]
fn assert_unrecorded(team: &Team, reply: &Value) {
    assert_eq!(reply["found"], true);
    assert_says(&reply["warnings"], "this answer was not recorded: the database postgres://127.0.0.1");
    assert!(!reply.to_string().contains(&team.database().password));
}

fn wait_until_recording(host: &Host) {
    let reply =
        eventually("a clean answer", || Some(ask(host).ok()).filter(|reply| reply["warnings"] == json!([])));
    trace_of(host, &reply).ok();
}

#[test]
fn answers_arrive_while_the_database_is_gone_or_silent() {
    let team = Team::on_postgres();
    let (host, _home) = team.host(&[]);
    team.add(&host);
    for state in [State::Shut, State::Stalled] {
        wait_until_recording(&host);
        team.database().door.set(state);
        let reply = ask(&host).ok();
        assert_unrecorded(&team, &reply);
        assert_eq!(listed(&host)["name"], "shop");
        trace_of(&host, &reply).refusal(503);
        host.post("/api/jobs", json!({ "repo_url": team.url() })).refusal(503);
        host.post("/api/query", json!({ "repo_name": "unknown", "question": QUESTION })).refusal(503);
        eventually("it to be logged", || host.log().contains("the database").then_some(()));
        team.database().door.set(State::Open);
    }
    wait_until_recording(&host);
    assert_done(&host, &refresh(&host));
    assert!(!host.log().contains(&team.database().password));
}

#[test]
fn a_command_and_a_server_start_without_the_database() {
    let team = Team::on_postgres();
    let (user, newcomer) = (team.member(&[]), team.member(&[]));
    user.text(&["index", &team.url()]);
    team.database().door.set(State::Shut);
    assert_unrecorded(&team, &user.json(&["ask", "--repo", "shop", QUESTION]));
    assert_unrecorded(&team, &newcomer.json(&["ask", "--repo", team.keeper.cwd.to_str().unwrap(), QUESTION]));
    for arguments in [&["index", "shop"][..], &["trace"], &["ask", "--repo", "unknown", QUESTION]] {
        assert_says(user.error(arguments), "is down");
    }

    let host = Host::start(&user, &[]);
    assert_unrecorded(&team, &ask(&host).ok());
    team.database().door.set(State::Open);
    wait_until_recording(&host);
}

#[test]
fn a_job_outlives_an_outage() {
    let team = Team::on_postgres();
    let (host, _home) = team.host(&[]);
    team.forge.set(State::Stalled);
    let job = team.submit(&host);
    wait_until_cloning(&host, &job);
    team.database().door.set(State::Shut);
    eventually("it to be noticed", || host.log().contains("the database").then_some(()));
    team.forge.set(State::Open);
    team.database().door.set(State::Open);
    eventually("the database", || (host.get("/api/jobs").status == 200).then_some(()));
    assert_done(&host, &job);
}

#[test]
fn bad_settings_say_what_to_do_without_the_password() {
    let team = Team::on_sqlite();
    for (name, value, advice) in [
        ("INQUEST_DB_URL", "mysql://user:sesame@127.0.0.1/shop", "write it like postgres://"),
        ("INQUEST_DB_URL", "postgres://user:12/sesame@127.0.0.1/shop", "%2F for a `/`"),
        ("INQUEST_TRACE_DAYS", "-1", "INQUEST_TRACE_DAYS cannot be"),
        ("INQUEST_QUEUED_JOBS", "0", "give 1 or more"),
    ] {
        let message = team.member(&[(name, value)]).error(&["repos"]);
        assert_says(&message, advice);
        assert!(!message.contains("sesame"), "{message}");
    }
}
