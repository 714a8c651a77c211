//! Jobs whose host stops before they are done.

use super::door::State;
use super::team::*;
use crate::server::host::{Host, eventually};

#[test]
fn when_one_of_two_hosts_is_killed_mid_job_the_other_finishes_it() {
    let team = Team::on_postgres();
    team.forge.set(State::Stalled);
    let (mut doomed, _home) = team.host(&[]);
    let job = team.submit(&doomed);
    eventually("git to connect", || (team.forge.arrivals() == 1).then_some(()));

    // A job of the second host's own shows that it has looked at the queue, and left the first job alone.
    let (survivor, _other_home) = team.host(&[]);
    survivor
        .post("/api/index", serde_json::json!({ "repo_path": team.keeper.cwd, "repo_name": "folder" }))
        .ok();
    assert!(job_now(&survivor, &job)["state"] == "running" && team.forge.arrivals() == 1);

    doomed.signal("KILL");
    doomed.exit_status();
    team.forge.set(State::Open);
    assert_done(&survivor, &job);
    assert_eq!(ask(&survivor).ok()["found"], true);
    assert_eq!(team.database().query("SELECT losses FROM jobs WHERE name = 'shop'"), "1");
}

#[test]
fn on_sqlite_a_job_outlives_a_stop_and_a_kill() {
    let team = Team::on_sqlite();
    team.forge.set(State::Stalled);
    let (mut host, home) = team.host(&[]);
    let job = team.submit(&host);
    for (run, signal) in [(1, "TERM"), (2, "KILL")] {
        eventually("git to connect", || (team.forge.arrivals() == run).then_some(()));
        host.signal(signal);
        assert_eq!(host.exit_status().success(), signal == "TERM");
        host = Host::start(&home, &[]);
    }
    team.forge.set(State::Open);
    assert_done(&host, &job);
    assert_eq!(ask(&host).ok()["found"], true);
}
