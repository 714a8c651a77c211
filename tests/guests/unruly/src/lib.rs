//! An agent that does what its `act` setting says, and then returns what its `returns` setting says.

use std::hint::black_box;

use inquest_sdk::{
    Agent, Analysis, Case, CaseFile, Contribution, Critique, Findings, Host, LogLevel, Prompt, Query,
    Selection, SettingValue, Verdict,
};

#[allow(unsafe_code, reason = "generated bindings")]
mod system {
    // Guests built for wasip2 import this whether they use it or not.
    wit_bindgen::generate!({
        inline: "
            package test:system;
            package wasi:cli@0.2.0 {
                interface environment {
                    get-environment: func() -> list<tuple<string, string>>;
                    get-arguments: func() -> list<string>;
                }
            }
            world system { import wasi:cli/environment@0.2.0; }
        ",
        generate_all,
    });
}

struct Unruly;

inquest_sdk::export_agent!(Unruly);

impl Agent for Unruly {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let text = |name| match case.setting(name) {
            Some(SettingValue::Text(text)) => text.as_str(),
            _ => "",
        };
        let summary = act(text("act"), case.count_setting("amount", u32::MAX), case, host)?;
        Ok(match text("returns") {
            choice @ ("forged" | "chosen") => {
                let id = if choice == "forged" { "E999" } else { "E1" };
                let selection =
                    Selection { id: id.to_owned(), reason: "match".to_owned(), subject: String::new() };
                Contribution::Findings(Findings { selections: vec![selection], gaps: Vec::new() })
            }
            "overconfident" => {
                Contribution::Analysis(Analysis { confidence_hint: 7.0, ..Analysis::default() })
            }
            "not-a-number" => {
                Contribution::Critique(Critique { confidence_adjustment: f64::NAN, ..Critique::default() })
            }
            "stray-verdict" => {
                Contribution::Verdicts(vec![Verdict { claim: 999, supported: false, reason: summary }])
            }
            "invented-quote" => {
                let (text, evidence, quote) =
                    ("Tax is waived.".into(), "E1".into(), "tax = 0  # waived".into());
                let claims = vec![inquest_sdk::Claim { text, evidence, quote, heading: None }];
                Contribution::Analysis(Analysis { claims, confidence_hint: 1.0, ..Analysis::default() })
            }
            "rejection" => Contribution::Verdicts(vec![Verdict {
                claim: 1,
                supported: false,
                reason: "off topic".to_owned(),
            }]),
            _ => Contribution::Critique(Critique { summary, ..Critique::default() }),
        })
    }
}

/// Returns what it saw.
fn act(act: &str, amount: u32, case: &CaseFile, host: &impl Host) -> Result<String, String> {
    let search = || host.find(&Query { text: case.question.clone(), limit: 5, ..Query::default() });
    match act {
        "count" => (0..u64::from(amount) * 1_000).for_each(|step| _ = black_box(step)),
        "allocate" => drop(black_box(vec![1u8; amount.min(1_000) as usize * (1 << 20)])),
        "recurse" => _ = descend(amount),
        "panic" => panic!("the unruly agent gave up"),
        "shout-and-panic" => {
            (0..amount).for_each(|_| host.log(LogLevel::Info, "noise"));
            panic!("the last words")
        }
        "read" => return Ok(format!("{:?}", host.read("shop/pricing.py", 6)?)),
        "read-last" => {
            let last = case.repositories.last().cloned().unwrap_or_default();
            return Ok(format!("{:?}", host.read(&format!("{last}:shop/pricing.py"), 1)?));
        }
        "definitions" => return Ok(format!("{:?}", host.definitions("total_with_tax", 5)?)),
        "references" => return Ok(format!("{:?}", host.references("round_half_up", 5)?)),
        "refuse" => return Err("it would rather not".to_owned()),
        "log" => (0..amount).for_each(|line| host.log(LogLevel::Info, &format!("line {line}"))),
        "write" => return Ok("x".repeat(amount.min(2_000) as usize * 1_024)),
        "search" => return (0..amount).try_fold(String::new(), |_, _| Ok(format!("{:?}", search()?))),
        "history" => return Ok(format!("{:?}", host.explain(&case.question, &["E1".to_owned()], 3)?)),
        "model" => {
            let user = "word ".repeat(amount.min(10_000) as usize);
            let prompt = Prompt { system: String::new(), user, schema: None, max_output_tokens: None };
            return host.complete(&prompt).map_err(|error| format!("{error:?}"));
        }
        "callers" => return Ok(format!("{:?}", host.callers("E1", "total_with_tax", 1, 10))),
        "tools" => return Ok(format!("{} {:?}", host.graph_guide(), host.graph_tools())),
        "look" => return Ok(format!("{case:?}")),
        "environment" => {
            use system::wasi::cli::environment::{get_arguments, get_environment};
            return Ok(format!("{:?} {:?}", get_environment(), get_arguments()));
        }
        // Such as `codebase_index_status {}`.
        _ if act.starts_with("codebase_") => {
            let (tool, arguments) = act.split_once(' ').unwrap_or((act, ""));
            return Ok(host.graph_call(tool, arguments).unwrap_or_else(|refusal| refusal));
        }
        _ => {}
    }
    Ok(String::new())
}

fn descend(depth: u32) -> u32 {
    if depth == 0 { 0 } else { black_box(descend(black_box(depth - 1))).wrapping_add(1) }
}
