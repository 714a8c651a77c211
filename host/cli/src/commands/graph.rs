//! `inquest graph`.

use anyhow::Result;
use inquest_graph::signature::Parameter;
use inquest_graph::{Call, TOOLS};
use inquest_operations::graph::CallGraph;

use crate::terminal::{self, FAINT, STRONG, paint};
use crate::{input, setup};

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
    let call = Call::parse(&tool, &input::or_standard_input(json.unwrap_or_default()).await?)?;
    let mut context = setup::context().await?;
    if let Some(preset) = preset {
        let source = context.engine.presets.find(&preset)?;
        context = context.with_default_preset(source);
    }
    terminal::print_json(&context.call(CallGraph(call)).await?)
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
