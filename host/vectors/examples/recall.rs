//! Reports the graph's recall@10 and speed against the exact scan, over the vectors of the stores named.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use inquest_vectors::{Store, recall};

const TARGET: f64 = 0.95;

fn main() -> ExitCode {
    run().map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("{error}");
        ExitCode::FAILURE
    })
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut stores = Vec::new();
    for dir in std::env::args_os().skip(1).map(PathBuf::from) {
        stores.push(Store::open(&dir)?.ok_or_else(|| format!("{} holds no vectors", dir.display()))?);
    }
    let report = recall::measure(&stores)?.ok_or(
        "usage: recall STORE...  (folders that one model filled, with a few hundred vectors or more)",
    )?;
    println!("vectors       {} ({} more held out as queries)", report.vectors, report.queries);
    println!("recall@10     {:.4}", report.recall_at_10);
    println!("linking       {:.1?}", report.linking);
    println!("exact scan    {:.2?}", report.scan);
    println!("graph         {:.2?} ({:.2?} for the first query)", report.walk, report.first_walk);
    println!("graph / scan  {:.2}", report.walk.div_duration_f64(report.scan));
    if report.recall_at_10 < TARGET {
        return Err(format!("recall@10 is below the target of {TARGET}").into());
    }
    Ok(())
}
