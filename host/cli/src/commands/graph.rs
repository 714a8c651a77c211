//! `inquest graph`.

use anyhow::Result;
use inquest_engine::graph::Access;
use inquest_graph::signature::Parameter;
use inquest_graph::{Call, TOOLS};

use crate::arguments::ModelFlags;
use crate::terminal::{self, FAINT, STRONG, paint};

#[derive(clap::Args)]
#[command(after_help = "Start with:  inquest graph index_repository '{\"repoPath\": \".\"}'")]
pub struct Arguments {
    /// The tool, with or without its codebase_ prefix [default: list the tools]
    tool: Option<String>,
    /// Its arguments as a JSON object, or - to read that from standard input
    json: Option<String>,
    /// Take the settings under [graph] from this preset
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<String>,
}

pub async fn run(Arguments { tool, json, preset }: Arguments) -> Result<()> {
    let Some(tool) = tool else { return terminal::print(&listing()) };
    let call = Call::parse(&tool, &super::or_standard_input(json.unwrap_or_default()).await?)?;
    let engine = super::engine(ModelFlags::default()).await?;
    let preset = preset.map(|preset| engine.find_preset(Some(&preset))).transpose()?;
    // Whoever types a tool's name has granted it.
    let access = Access { confined: false, may_change: true };
    terminal::print_json(&engine.call_graph(&engine.graph(preset.as_ref())?, call, access).await?)
}

fn listing() -> String {
    let mut text = String::new();
    for tool in &TOOLS {
        text += &format!("{}  {}\n", paint(STRONG, &format!("{:16}", tool.name)), tool.description);
        let spell = |Parameter { name, required, .. }: &Parameter| {
            format!("{name}{}", if *required { "*" } else { "" })
        };
        let parameters = tool.parameters.iter().map(spell).collect::<Vec<_>>().join(" ");
        for line in terminal::wrap(&parameters, terminal::width() - 18) {
            text += &format!("{:18}{}\n", "", paint(FAINT, &line));
        }
    }
    text + "\n* is required. Start with:  inquest graph index_repository '{\"repoPath\": \".\"}'"
}
