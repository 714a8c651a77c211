//! `inquest completions` and `inquest man`, both made from the definitions of the commands.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Command};
use clap_complete::Shell;

use crate::terminal;

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(Args)]
pub struct Man {
    /// Write a page for each command into this folder, such as ~/.local/share/man/man1
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(Completions { shell }: Completions, mut commands: Command) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut commands, "inquest", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}

pub fn man(Man { out }: Man, commands: Command) -> Result<ExitCode> {
    let Some(folder) = out else {
        let mut page = Vec::new();
        clap_mangen::Man::new(commands).render(&mut page)?;
        terminal::print(&String::from_utf8_lossy(&page))?;
        return Ok(ExitCode::SUCCESS);
    };
    std::fs::create_dir_all(&folder)
        .and_then(|()| clap_mangen::generate_to(commands, &folder))
        .with_context(|| format!("cannot write to {}; choose another folder with --out", folder.display()))?;
    Ok(ExitCode::SUCCESS)
}
