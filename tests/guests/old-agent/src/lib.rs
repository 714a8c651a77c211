//! An agent that knows only version 1.0.0 of the WIT, and so not today's SDK. It reports what a call gave it.
#![allow(unsafe_code, reason = "generated bindings")]

use exports::inquest::plugin::agent::Guest;
use inquest::plugin::types::{CaseFile, Contribution, Critique, LogLevel, Prompt, Query, SettingValue};
use inquest::plugin::{graph, history, log, model, search};

wit_bindgen::generate!({ path: "../../formats/wit-1.0.0", world: "plugin" });

struct Agent;

export!(Agent);

impl Guest for Agent {
    fn run(case: CaseFile) -> Result<Contribution, String> {
        let act = case.stage.settings.iter().find(|setting| setting.name == "act");
        let Some(SettingValue::Text(act)) = act.map(|setting| &setting.value) else {
            return Err("set `act`".to_owned());
        };
        log::write(LogLevel::Info, act);
        Ok(Contribution::Critique(Critique {
            summary: perform(act, &case),
            challenges: Vec::new(),
            missing_files: Vec::new(),
            unchecked_assumptions: Vec::new(),
            confidence_adjustment: 0.0,
        }))
    }
}

/// Each function is called somewhere, so that the component imports them all and a host has to match them all.
fn perform(act: &str, case: &CaseFile) -> String {
    let text = case.question.clone();
    match act {
        "search" => {
            let query = Query { text, limit: 3, paths: Vec::new(), languages: Vec::new(), per_file: None };
            format!("{:?}", search::find(&query))
        }
        "history" => format!("{:?}", history::explain(&text, &["E1".to_owned()], 3)),
        "symbol" => format!("{:?}", (search::definitions(&text, 1), search::references(&text, 1))),
        "files" => format!("{:?}", (search::read(&text, 1), search::outline(1))),
        "walk" => format!("{:?}", (graph::callers("E1", &text, 1, 1), graph::callees("E1", &text, 1, 1))),
        "tools" => format!("{:?}", (graph::guide(), graph::tools(), graph::call(&text, "{}"))),
        "model" => {
            let prompt = Prompt { system: String::new(), user: text, schema: None, max_output_tokens: None };
            format!("{:?}", (model::budget(), model::complete(&prompt)))
        }
        _ => format!("{case:?}"),
    }
}
