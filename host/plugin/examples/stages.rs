//! Measures what the sandbox costs a question: four stages whose agent does nothing.
//!
//! `cargo run --release --example stages`. A round is the engine's loop: for each stage a view, a
//! broker, a fresh store and instance, the call, and the check of its contribution.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use inquest_pipeline::preset::Role;
use inquest_pipeline::{Broker, Ledger, Preset, Run, Survey};
use inquest_plugin::sample;
use inquest_runtime::{PluginFile, Runtime};
use inquest_toolchain::Toolchain;

const ROUNDS: usize = 2_000;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let mut times = measure(ROUNDS).await?;
    println!("Four empty stages, {ROUNDS} rounds, wall time");
    let print = |what: &str, time: Duration| println!("{what:<16}{:>8.3} ms", time.as_secs_f64() * 1e3);
    print("First round", times[0]);
    times.sort();
    print("Median", times[ROUNDS / 2]);
    print("99th percentile", times[ROUNDS * 99 / 100]);
    Ok(())
}

/// The time of each round. The component is compiled before the first.
async fn measure(rounds: usize) -> Result<Vec<Duration>> {
    let toolchain = Toolchain::prepare(&std::env::current_exe()?, &|note| eprintln!("{note}"))?;
    let built = toolchain.build(&["test-empty"])?.remove(0);
    let cache = tempfile::tempdir()?;
    let agent = Runtime::new(cache.path().to_owned())?.agent(&PluginFile::read(&built.path)?)?;
    let stage =
        |role| format!("[[stage]]\ncomponent = \"empty.wasm\"\nname = \"{role}\"\nrole = \"{role}\"\n");
    let preset = Preset::parse("empty", &Role::BUILT_IN.map(stage).concat())?;

    let mut times = Vec::new();
    for _ in 0..rounds {
        let started = Instant::now();
        let mut run = Run::new(preset.clone(), sample::QUESTION, Vec::new(), Vec::new(), Survey::default());
        let mut ledger = Ledger::default();
        let mut stages = 0;
        while let Some(task) = run.next(&ledger) {
            let (outcome, broker) =
                agent.run(&task, Broker::new(task.permit.clone(), ledger), sample::services()).await;
            let (returned, usage) = broker.close();
            ledger = returned;
            let record = run.report(task, outcome, usage, 0, &ledger);
            ensure!(record.error.is_none(), "stage {} failed: {:?}", record.name, record.error);
            stages += 1;
        }
        times.push(started.elapsed());
        ensure!(stages == 4, "{stages} stages ran");
    }
    Ok(times)
}

#[tokio::test]
async fn every_round_runs_four_stages_to_their_end() {
    assert_eq!(measure(3).await.unwrap().len(), 3);
}
