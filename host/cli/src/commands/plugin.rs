//! `inquest plugin`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, Subcommand, ValueEnum};
use inquest_engine::{Overrides, Settings};
use inquest_plugin::{Language, Project, Report, Trial};
use serde_json::Value;

use crate::render::rows::Rows;
use crate::terminal::{FAINT, GOOD, PLACE, PLAIN, STRONG, count, paint, print, print_json};

/// The rest of a long output is left to `--json`.
const MOST_OUTPUT_LINES: usize = 40;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make a project for a new agent, with a preset and a test
    New {
        /// The agent's name, which is also the folder to make; it may be a path
        name: PathBuf,
        /// The language to write it in [default: rust]
        #[arg(long, visible_alias = "language")]
        lang: Option<Lang>,
        /// Start from an example: quote-check (Rust), decision-records (Python) or untested (JavaScript)
        #[arg(long, value_name = "EXAMPLE")]
        example: Option<String>,
    },
    /// Show what a component exports and wants, and run it on a sample
    Check {
        #[arg(value_name = "FILE.wasm")]
        component: PathBuf,
        /// Give an agent a setting, written as in a preset; may be repeated
        #[arg(long = "set", value_name = "NAME=VALUE")]
        settings: Vec<String>,
        /// Show an agent no source text, as a critic's stage does by default
        #[arg(long)]
        names_only: bool,
        /// Have a chunker cut this file
        #[arg(long, value_name = "PATH")]
        file: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    Rust,
    Python,
    #[value(alias = "javascript")]
    Js,
}

pub async fn run(Arguments { action }: Arguments) -> Result<()> {
    match action {
        Action::New { name, lang, example } => new(&name, lang, example.as_deref()),
        Action::Check { component, settings, names_only, file, json } => {
            let cache = Settings::load(Overrides::default())?.cache.join("components");
            let trial = Trial { cache, settings, names_only, source: file };
            let report = inquest_plugin::check(&component, trial).await?;
            if json { print_json(&report) } else { print(&describe(&component, &report, names_only)) }?;
            match report.error {
                Some(reason) => bail!("{} failed on the sample: {reason}", component.display()),
                None => Ok(()),
            }
        }
    }
}

fn new(folder: &Path, lang: Option<Lang>, example: Option<&str>) -> Result<()> {
    let language = lang.map(|lang| match lang {
        Lang::Rust => Language::Rust,
        Lang::Python => Language::Python,
        Lang::Js => Language::Js,
    });
    let project = Project::new(folder, language, example)?;
    project.write()?;
    let commands: String = project.commands().iter().map(|command| format!("\n  {command}")).collect();
    print(&format!(
        "Made {}, with the agent in {}. In that folder, run:\n{commands}",
        paint(STRONG, &folder.display().to_string()),
        paint(PLACE, project.source())
    ))
}

fn describe(component: &Path, report: &Report, names_only: bool) -> String {
    let mut rows = Rows::default();
    rows.prose(
        "Component",
        STRONG,
        &format!("{} ({} KB)", component.display(), report.bytes.div_ceil(1_000)),
    );
    rows.prose("SHA-256", PLAIN, &report.sha256);
    rows.prose("Exports", PLAIN, &report.exports.join(", "));
    let wanted: Vec<String> = report.capabilities.iter().map(ToString::to_string).collect();
    rows.prose(
        "Wants",
        PLAIN,
        &if wanted.is_empty() { "no capabilities".to_owned() } else { wanted.join(", ") },
    );
    if report.imports.iter().any(|name| name.starts_with("wasi:")) {
        rows.prose("Wants", FAINT, "It imports WASI, where it finds no files, environment or network.");
    }

    rows.blank();
    rows.prose("Sample", PLAIN, &report.sample);
    if report.calls > 0 {
        rows.prose("Made", PLAIN, &count(report.calls as usize, "capability call"));
    }
    if report.model_calls > 0 {
        rows.prose("Made", FAINT, "No model was asked: each prompt got a placeholder that fits its schema.");
    }
    report.logs.iter().for_each(|line| rows.prose("Logged", FAINT, &line.message));
    let output = report.output.iter().flat_map(|output| flatten("", output)).collect::<Vec<_>>();
    output.iter().take(MOST_OUTPUT_LINES).for_each(|line| rows.prose("Returned", PLAIN, line));
    if output.len() > MOST_OUTPUT_LINES {
        rows.prose("Returned", FAINT, "…and more, which --json shows.");
    }
    if report.error.is_none() {
        rows.blank();
        let (place, lines) = usage(component, report, &wanted, names_only);
        rows.prose("It works", GOOD, place);
        lines.iter().for_each(|line| rows.line("It works", &paint(PLAIN, line)));
    }
    rows.finish()
}

/// A line for each field that holds something, with an item of a list on one line.
fn flatten(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => fields.iter().flat_map(|(name, value)| flatten(name, value)).collect(),
        Value::Array(items) => items.iter().map(|item| format!("{name}: {item}")).collect(),
        Value::String(text) if text.is_empty() => Vec::new(),
        _ => vec![format!("{name}: {value}")],
    }
}

/// Where the plugin is named, and the TOML that names it.
fn usage(
    component: &Path,
    report: &Report,
    wanted: &[String],
    names_only: bool,
) -> (&'static str, Vec<String>) {
    let path = std::path::absolute(component).unwrap_or_else(|_| component.to_owned());
    let path = format!("component = {}", Value::from(path.to_string_lossy()));
    let Some(role) = report.role else {
        let lines = ["[[chunker]]".to_owned(), path, "files = [\"*.ext\"]".to_owned()];
        return ("Add it to config.toml, with the files that it is for:", lines.into());
    };
    let view = format!("view = \"{}\"", if names_only { "names" } else { "full" });
    let lines = [
        "[[stage]]".to_owned(),
        path,
        format!("role = \"{role}\""),
        view,
        format!("capabilities = {wanted:?}"),
    ];
    ("Add it to a preset, with only the capabilities that it needs:", lines.into())
}
