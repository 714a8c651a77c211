//! `inquest presets`.

use anyhow::Result;
use inquest_operations::Context;
use inquest_operations::presets::{CheckPreset, ListPresets, ListedPreset, PresetList, choose_preset};
use inquest_pipeline::Preset;
use inquest_pipeline::preset::Stage;
use serde_json::{Value, json};

use crate::render::rows::Rows;
use crate::setup;
use crate::terminal::{self, FAINT, PLAIN, STRONG, WARNING, paint, print, print_json};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List them (the default)
    List,
    /// Print one's file, to copy and edit
    Show {
        #[arg(value_name = "NAME|FILE")]
        preset: String,
    },
    /// Load one and its components, and show what each stage may do
    Check {
        #[arg(value_name = "NAME|FILE")]
        preset: String,
    },
}

pub async fn run(Arguments { action, json }: Arguments) -> Result<()> {
    let context = setup::context().await?;
    match action.unwrap_or(Action::List) {
        Action::List => list(&context, json).await,
        Action::Show { preset } => {
            let source = choose_preset(&context, Some(&preset))?;
            if json { print_json(&as_json(&source.parse()?)) } else { print(&terminal::clean(&source.text)) }
        }
        Action::Check { preset } => {
            let preset = context.call(CheckPreset { preset }).await?;
            if json { print_json(&as_json(&preset)) } else { print(&grants(&preset)) }
        }
    }
}

async fn list(context: &Context, json: bool) -> Result<()> {
    let PresetList { default, presets } = context.call(ListPresets { tries_each: false }).await?;
    if json {
        let describe = |ListedPreset { name, preset, problem }| match preset {
            Some(preset) => as_json(&preset),
            None => json!({ "name": name, "error": problem }),
        };
        let presets: Vec<Value> = presets.into_iter().map(describe).collect();
        return print_json(&json!({ "default": default, "presets": presets }));
    }
    let mut rows = Rows::default();
    for ListedPreset { name, preset, problem } in presets {
        let label = if name == default { format!("{name} *") } else { name };
        if let Some(preset) = preset {
            rows.prose(&label, PLAIN, &preset.description);
            rows.prose(&label, FAINT, &order(&preset));
        }
        if let Some(problem) = problem {
            rows.prose(&label, WARNING, &problem);
        }
    }
    let own = context.engine.settings.config_dir.join("presets");
    print(&format!(
        "{}\n{}",
        rows.finish(),
        paint(FAINT, &format!("* is the default. Your own go in {}.", own.display()))
    ))
}

fn order(preset: &Preset) -> String {
    let mut steps: Vec<String> = preset.stages.iter().map(|stage| stage.name.clone()).collect();
    if let Some(repeat) = &preset.repeat {
        let again: Vec<&str> =
            repeat.stages.iter().map(|&place| preset.stages[place].name.as_str()).collect();
        steps.insert(repeat.after + 1, format!("({}, if files are missing)", again.join(" → ")));
    }
    steps.join(" → ")
}

fn model(stage: &Stage) -> Option<String> {
    stage
        .model
        .as_ref()
        .map(|model| model.provider.iter().chain([&model.name]).cloned().collect::<Vec<_>>().join("/"))
}

fn grants(preset: &Preset) -> String {
    let mut rows =
        vec![["STAGE", "ROLE", "COMPONENT", "MODEL", "VIEW", "CAPABILITIES"].map(String::from).to_vec()];
    for stage in &preset.stages {
        let capabilities: Vec<String> = stage.capabilities.iter().map(ToString::to_string).collect();
        let capabilities = if capabilities.is_empty() { "none".to_owned() } else { capabilities.join(", ") };
        let model = paint(PLAIN, &model(stage).unwrap_or("none".to_owned()));
        let component = paint(PLAIN, &stage.component_name());
        rows.push(vec![
            paint(STRONG, &stage.name),
            stage.role.to_string(),
            component,
            model,
            stage.view.to_string(),
            capabilities,
        ]);
    }
    format!(
        "{} loads: {}\n\n{}",
        paint(STRONG, &preset.name),
        paint(PLAIN, &order(preset)),
        terminal::table(&rows)
    )
}

fn as_json(preset: &Preset) -> Value {
    let stage = |stage: &Stage| {
        json!({
            "name": stage.name,
            "role": stage.role,
            "component": stage.component_name(),
            "model": model(stage),
            "view": stage.view,
            "capabilities": stage.capabilities,
        })
    };
    let stages: Vec<Value> = preset.stages.iter().map(stage).collect();
    json!({ "name": preset.name, "description": preset.description, "confidence": preset.formula, "stages": stages })
}
