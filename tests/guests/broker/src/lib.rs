//! Holds the evidence of a static composition, and serves its agents from two files and a script.
#![allow(unsafe_code, reason = "generated bindings")]

use std::cell::RefCell;

use exports::inquest::plugin::{graph, history, log, model, search};
use exports::test::composition::control;
use inquest_pipeline::preset::Capability;
use inquest_pipeline::trace::ModelCall;
use inquest_pipeline::types::{
    Evidence, GraphTool, LogLevel, ModelError, Prompt, Provenance, Query, Relations, TokenBudget,
};
use inquest_pipeline::{Broker, Ledger};
use serde_json::json;

wit_bindgen::generate!({
    path: ["../../../wit", "../composition.wit"],
    world: "test:composition/broker",
    with: { "inquest:plugin/types@1.0.0": inquest_pipeline::types },
    generate_all,
});

/// Search finds only the first. The second has to be asked for.
const FILES: [(&str, &str); 2] = [
    ("pricing.py", "def total(subtotal, rate):\n    return subtotal + round_half_up(subtotal * rate)"),
    ("money.py", "def round_half_up(amount):\n    return amount.quantize(CENT, ROUND_HALF_UP)"),
];

thread_local! {
    static LEDGER: RefCell<Ledger> = RefCell::default();
    static BROKER: RefCell<Option<Broker>> = const { RefCell::new(None) };
}

struct Scripted;

export!(Scripted);

fn through<T>(capability: Capability, serve: impl FnOnce(&mut Broker) -> T) -> T {
    BROKER.with_borrow_mut(|broker| {
        let broker = broker.as_mut().unwrap();
        broker.admit(capability).unwrap();
        serve(broker)
    })
}

fn file(wanted: &str) -> Vec<Evidence> {
    let evidence = |(path, content): &(&str, &str)| {
        let (path, content) = ((*path).to_owned(), Some((*content).to_owned()));
        Evidence { path, content, start_line: 10, end_line: 11, ..Evidence::default() }
    };
    let found = FILES.iter().filter(|(path, _)| *path == wanted).map(evidence).collect();
    through(Capability::Search, |broker| broker.show_evidence(found))
}

impl control::Guest for Scripted {
    fn open(permit: String) {
        BROKER.set(Some(Broker::new(serde_json::from_str(&permit).unwrap(), LEDGER.take())));
    }

    fn close() -> String {
        let (ledger, usage) = BROKER.take().unwrap().close();
        LEDGER.set(ledger.clone());
        json!([ledger, usage]).to_string()
    }
}

impl search::Guest for Scripted {
    fn find(query: Query) -> Result<Vec<Evidence>, String> {
        Ok(file(query.paths.first().map_or(FILES[0].0, String::as_str)))
    }

    fn definitions(symbol: String, _: u32) -> Result<Vec<Evidence>, String> {
        Ok(file(&symbol))
    }

    fn references(symbol: String, _: u32) -> Result<Vec<Evidence>, String> {
        Ok(file(&symbol))
    }

    fn read(path: String, _: u32) -> Result<Option<Evidence>, String> {
        Ok(file(&path).pop())
    }

    fn outline(_: u32) -> Result<Vec<String>, String> {
        Ok(through(Capability::Search, |broker| {
            broker.show_paths(FILES.map(|(path, _)| path.to_owned()).to_vec())
        }))
    }
}

impl history::Guest for Scripted {
    fn explain(_: String, _: Vec<String>, _: u32) -> Result<Provenance, String> {
        Ok(through(Capability::History, |broker| broker.show_commits(Provenance::default())))
    }
}

/// A composition can start no process, so it has no graph.
fn no_graph<T>() -> Result<T, String> {
    through(Capability::Graph, |_| Err("there is no code graph here".to_owned()))
}

impl graph::Guest for Scripted {
    fn callers(_: String, _: String, _: u32, _: u32) -> Result<Relations, String> {
        no_graph()
    }

    fn callees(_: String, _: String, _: u32, _: u32) -> Result<Relations, String> {
        no_graph()
    }

    fn guide() -> String {
        no_graph().unwrap_or_default()
    }

    fn tools() -> Vec<GraphTool> {
        no_graph().unwrap_or_default()
    }

    fn call(_: String, _: String) -> Result<String, String> {
        no_graph()
    }
}

impl log::Guest for Scripted {
    fn write(level: LogLevel, message: String) {
        BROKER.with_borrow_mut(|broker| broker.as_mut().unwrap().log(level, &message));
    }
}

impl model::Guest for Scripted {
    fn budget() -> TokenBudget {
        through(Capability::Model, |_| TokenBudget { input: 4_000, output: 1_000 })
    }

    fn complete(prompt: Prompt) -> Result<String, ModelError> {
        let schema = prompt.schema.as_deref().unwrap_or_default();
        let reply = if schema.contains("hypothesis") {
            let mut claims = vec![
                json!({ "evidence": "E1", "quote": "def total(subtotal, rate):", "text": "It totals." }),
            ];
            if prompt.user.contains("quantize") {
                claims.push(json!({ "evidence": "E2", "quote": "amount.quantize(CENT", "text": "It rounds to cents." }));
            }
            json!({ "hypothesis": "Half up.", "claims": claims, "confidence_hint": 0.8 })
        } else if schema.contains("missing_files") {
            json!({ "missing_files": ["money.py"] })
        } else {
            json!({ "answer": "It rounds to cents [2] when it totals [1]." })
        };
        let call = ModelCall {
            reply: Some(reply.to_string()),
            ..ModelCall::new("scripted".to_owned(), Self::budget(), prompt)
        };
        Ok(through(Capability::Model, |broker| {
            broker.record_model_call(call);
            broker.show_reply(reply.to_string())
        }))
    }
}
