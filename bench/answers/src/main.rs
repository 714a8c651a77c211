//! Fits the models behind an answer that no language model writes. `docs/answers.md` has the commands.
//!
//! The agents run natively here, so that the navigator's choices can be recorded. Their evidence comes from an
//! `inquest serve` that has the questions' repositories, as a Spin edge's does.

mod answering;
mod choices;
mod confidence;
mod files;
mod learning;
mod questions;
mod reading;
mod server;

use anyhow::{Result, bail};

const USAGE: &str =
    "usage: fit-answers reading | choices URL SET... | confidence URL SET... | score URL SET...";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["reading"] => reading::fit(),
        [task, url, ref sets @ ..] if !sets.is_empty() => {
            let (server, questions) = (server::Server::new(url)?, questions::read(sets)?);
            match task {
                "choices" => choices::fit(&server, &questions),
                "confidence" => confidence::fit(&server, &questions),
                "score" => answering::score(&server, &questions),
                _ => bail!(USAGE),
            }
        }
        _ => bail!(USAGE),
    }
}
