//! `inquest presets`.

use anyhow::Result;
use inquest_engine::Engine;
use inquest_pipeline::Preset;
use inquest_pipeline::preset::Stage;
use serde_json::{Value, json};

use crate::arguments::{ModelFlags, Presets, PresetsAction};
use crate::render::Rows;
use crate::terminal::{self, FAINT, PLAIN, STRONG, WARNING, paint, print, print_json};

pub async fn run(Presets { action, json }: Presets) -> Result<()> {
    let engine = super::engine(ModelFlags::default()).await?;
    match action.unwrap_or(PresetsAction::List) {
        PresetsAction::List => list(&engine, json),
        PresetsAction::Show { preset } => {
            let source = engine.find_preset(Some(&preset))?;
            if json { print_json(&as_json(&source.parse()?)) } else { print(&terminal::clean(&source.text)) }
        }
        PresetsAction::Check { preset } => {
            let preset = engine.load_components(&engine.find_preset(Some(&preset))?).await?.preset;
            if json { print_json(&as_json(&preset)) } else { print(&grants(&preset)) }
        }
    }
}

fn list(engine: &Engine, json: bool) -> Result<()> {
    let read = |name: String| (engine.find_preset(Some(&name)).and_then(|source| source.parse()), name);
    let presets = engine.preset_names().into_iter().map(read);
    let default = engine.settings().default_preset();
    if json {
        let described = presets.map(|(preset, name)| match preset {
            Ok(preset) => as_json(&preset),
            Err(error) => json!({ "name": name, "error": format!("{error:#}") }),
        });
        return print_json(&json!({ "default": default, "presets": described.collect::<Vec<_>>() }));
    }
    let mut rows = Rows::default();
    for (preset, name) in presets {
        let label = if name == default { format!("{name} *") } else { name };
        match preset {
            Ok(preset) => {
                rows.prose(&label, PLAIN, &preset.description);
                rows.prose(&label, FAINT, &order(&preset));
            }
            Err(error) => rows.prose(&label, WARNING, &format!("{error:#}")),
        }
    }
    let own = engine.settings().config_dir.join("presets");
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
