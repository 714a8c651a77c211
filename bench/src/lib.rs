//! Times whole processes.

use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// The user and system time of a command and its children, in seconds.
pub fn cpu_seconds(command: &mut Command) -> Result<f64> {
    let spent = || {
        getrusage(UsageWho::RUSAGE_CHILDREN)
            .map(|usage| (usage.user_time() + usage.system_time()).num_microseconds())
    };
    let before = spent()?;
    let output = command.stdin(Stdio::null()).output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok((spent()? - before) as f64 / 1e6)
}

/// Prints the medians of `runs` pairs of times, and their ratio.
pub fn compare(what: &str, runs: usize, pair: impl FnMut(usize) -> Result<(f64, f64)>) -> Result<()> {
    let (ours, peers): (Vec<f64>, Vec<f64>) = (0..runs).map(pair).collect::<Result<_>>()?;
    let [ours, peer] = [ours, peers].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[runs / 2]
    });
    println!("{what:<44}{ours:>9.3}{peer:>9.3}{:>8.3}", ours / peer);
    Ok(())
}

/// The most memory that any command so far has held, in megabytes.
pub fn peak_megabytes() -> Result<f64> {
    let unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    Ok(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * unit / 1e6)
}

/// Inquest reads a file that has only just been written again at each search, which would distort the timing.
pub fn wait_for_files_to_settle() {
    std::thread::sleep(Duration::from_secs(3));
}
