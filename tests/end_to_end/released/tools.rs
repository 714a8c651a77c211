//! The MCP tools, with their arguments, as `tools/list` has them.

use crate::graph::client::Client;
use crate::graph::stand_in;
use crate::shop::shopkeeper;

pub fn facts() -> Vec<String> {
    let mut user = shopkeeper();
    // The graph's tools are listed only when their program is there.
    stand_in::install(&mut user, "exit 1");
    let mut facts = Vec::new();
    for tool in Client::start(&user, &[]).tools().as_array().unwrap() {
        let subject = format!("tool {}", tool["name"].as_str().unwrap());
        for (name, argument) in tool["inputSchema"]["properties"].as_object().unwrap() {
            facts.push(format!("{subject} takes {name} as {}", argument["type"]));
            let choices = argument["enum"].as_array().into_iter().flatten();
            facts.extend(choices.map(|choice| format!("{subject} takes {name} = {choice}")));
        }
        let required = tool["inputSchema"]["required"].as_array().into_iter().flatten();
        facts.extend(required.map(|name| format!("{subject} requires {name}")));
        facts.push(subject);
    }
    facts
}
