//! Whatever the graph's program prints is a reply that can be cut to size, or an error of bounded length.
#![no_main]

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use inquest_graph::{Call, Error, read_reply, truncate};
use serde_json::{Value, json};

const CALLS: [(&str, &str); 4] = [
    ("trace_path", r#"{"functionName": "total"}"#),
    ("detect_changes", r#"{"since": "main"}"#),
    ("query_graph", r#"{"query": "MATCH (n) RETURN n", "maxRows": 1}"#),
    ("search_code", r#"{"pattern": "tax"}"#),
];
const MOST_CHARS: usize = 300;

libfuzzer_sys::fuzz_target!(|printed: &[u8]| {
    let enveloped = json!({ "content": [{ "text": String::from_utf8_lossy(printed) }] }).to_string();
    for (tool, arguments) in CALLS {
        let call = Call::parse(tool, arguments).expect("the calls are valid");
        for (status, stdout) in [(0, printed), (256, printed), (0, enveloped.as_bytes())] {
            match read_reply(&call, ExitStatus::from_raw(status), stdout, printed) {
                Ok((mut reply, reached)) => {
                    assert!(reached.nodes.is_sorted_by_key(|node| node.hops));
                    truncate(&mut reply, MOST_CHARS);
                    // The marker of a cut comes on top of the size.
                    reply.retain(|key, _| key != "truncated" && key != "warnings");
                    let cut = Value::Object(reply).to_string();
                    assert!(cut.chars().count() <= MOST_CHARS, "{cut}");
                }
                Err(Error::Ambiguous { candidates, .. }) => assert!(candidates.len() <= 50),
                Err(error) => assert!(error.to_string().chars().count() < 4_000, "{error}"),
            }
        }
    }
});
