//! Follows the commands of `docs/plugins.md`, outside the checkout.

use super::last_stage;
use super::workshop::shell;
use crate::shop::{PRICING, QUESTION, shopkeeper};
use crate::user::{User, assert_says, column};

const GUIDE: &str = include_str!("../../../docs/plugins.md");

/// The contents of a section's code blocks in this language.
fn blocks(heading: &str, language: &str) -> Vec<&'static str> {
    let section = GUIDE.split("\n## ").find(|section| section.starts_with(&format!("{heading}\n"))).unwrap();
    let fenced = section.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// Runs a section's commands. `addition` is added to the end of the agent once the project is made.
fn follow(heading: &str, source: &str, addition: &str) -> (User, String) {
    let user = shopkeeper();
    user.write("shop/shop/pricing.py", PRICING.replace("rate)\n", "rate)  # FIXME: refunds\n"));
    let addition = user.write("addition", addition);
    let script = blocks(heading, "sh").concat();
    let script = script.replace("cd unfinished\n", &format!("cd unfinished\ncat {addition} >> {source}\n"));
    let printed = shell(&user, &script);
    assert_says(&printed, "It works");
    assert_says(&printed, "Unanswered challenge: shop/pricing.py is marked FIXME");
    let stage = last_stage(&user, "unfinished");
    assert_eq!(column(&stage["logs"], "message"), ["looking for TODO, FIXME"]);
    assert_eq!(stage["output"]["critique"]["confidence_adjustment"], -0.1);

    user.write("shop/shop/pricing.py", PRICING);
    let finished = user.json(&["ask", "--preset", "../unfinished/preset.toml", QUESTION]);
    assert!(!finished.to_string().contains("FIXME") && finished["failures"][0].is_null(), "{finished}");
    (user, printed)
}

/// Asks what makes the added code throw, and returns the stage's log.
fn crash(user: &User, cause: &str) -> String {
    let reply = user.json(&["ask", "--preset", "../unfinished/preset.toml", "tax, or else crash"]);
    assert_eq!(column(&reply["failures"], "cause"), [format!("it crashed: {cause}")]);
    column(&last_stage(user, "unfinished")["logs"], "message").join("\n")
}

#[test]
fn an_agent_in_rust() {
    let (_, printed) = follow("An agent in Rust", "src/lib.rs", "");
    assert_says(&printed, "1 passed");
    assert_says(&printed, "Wants no capabilities Sample");
    assert!(!printed.contains("warning"), "{printed}");
}

#[test]
fn an_agent_in_python_whose_exceptions_and_prints_land_in_the_trace() {
    let addition = "
behave = run
def run(case):
    if 'crash' in case.question:
        print('about to crash')
        raise ValueError('no luck')
    return behave(case)
";
    let (user, printed) = follow("An agent in Python", "agent.py", addition);
    assert_says(printed, "Ran 1 test");
    let log = crash(&user, "ValueError: no luck");
    assert!(log.contains("about to crash") && log.contains("agent.py\", line"), "{log}");
}

#[test]
fn an_agent_in_javascript_whose_exceptions_land_in_the_trace() {
    let addition = "
const behave = run;
run = function stumble(caseFile, host) {
  if (caseFile.question.includes('crash')) throw new RangeError('no luck');
  return behave(caseFile, host);
};
";
    let (user, printed) = follow("An agent in JavaScript", "agent.js", addition);
    assert_says(printed, "pass 1");
    assert_says(crash(&user, "RangeError: no luck"), "at stumble");
}

#[test]
fn a_chunker_in_rust() {
    let user = shopkeeper();
    user.write(
        "shop/schema.sql",
        "CREATE TABLE orders (\n  id int\n);\nCREATE TABLE refunds (\n  reason text\n);\n",
    );
    let source = user.write("lib.rs", blocks("A chunker", "rust").concat());
    let printed = shell(&user, &blocks("A chunker", "sh").join(&format!("cp {source} src/lib.rs\n")));
    assert_says(printed, "Add it to config.toml");

    let built = user.path("statements/target/wasm32-unknown-unknown/release/statements.wasm");
    user.write("data/plugins/statements.wasm", std::fs::read(built).unwrap());
    user.write("data/config.toml", blocks("A chunker", "toml").concat());
    let best = &user.json(&["search", "refunds"])["results"][0];
    assert_eq!((&best["chunk_name"], &best["start_line"]), (&"CREATE TABLE refunds".into(), &4.into()));
}
