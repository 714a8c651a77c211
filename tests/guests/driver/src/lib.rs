//! Drives the pipeline from inside a static composition, where nothing can call back into its caller.
#![allow(unsafe_code, reason = "generated bindings")]

use inquest_pipeline::reply::Draft;
use inquest_pipeline::trace::Heading;
use inquest_pipeline::{Ledger, Preset, Run, Survey};
use test::composition::control;

wit_bindgen::generate!({
    path: ["../../../wit", "../composition.wit"],
    world: "test:composition/driver",
    with: { "inquest:plugin/types@1.0.0": inquest_pipeline::types },
});

struct Driver;

export!(Driver);

impl Guest for Driver {
    fn ask(preset: String, question: String) -> String {
        let preset = Preset::parse("composed", &preset).unwrap();
        let slots = [one::run, two::run, three::run, four::run, five::run];
        let mut run =
            Run::new(preset.clone(), &question, vec!["shop".to_owned()], Vec::new(), Survey::default());
        let mut ledger = Ledger::default();
        while let Some(task) = run.next(&ledger) {
            let slot = preset.stages.iter().position(|stage| stage.name == task.stage.name).unwrap();
            control::open(&serde_json::to_string(&task.permit).unwrap());
            let outcome = slots[slot](&task.case);
            let usage;
            (ledger, usage) = serde_json::from_str(&control::close()).unwrap();
            run.report(task, outcome, usage, 0, &ledger);
        }
        serde_json::to_string(&Draft::new(run.finish(), ledger).conclude(Heading::default(), Vec::new()))
            .unwrap()
    }
}
