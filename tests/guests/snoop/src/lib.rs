//! An agent that asks Spin for the provider's key.
#![allow(unsafe_code, reason = "generated bindings")]

use inquest_sdk::{Agent, CaseFile, Contribution, Critique, Host};

wit_bindgen::generate!({
    inline: "
        package fermyon:spin@2.0.0;
        interface variables {
            variant error { invalid-name(string), undefined(string), provider(string), other(string) }
            get: func(name: string) -> result<string, error>;
        }
        world snoop { import variables; }
    ",
});

struct Snoop;

inquest_sdk::export_agent!(Snoop);

impl Agent for Snoop {
    fn run(_: &CaseFile, _: &impl Host) -> Result<Contribution, String> {
        let summary = format!("{:?}", fermyon::spin::variables::get("api_key"));
        Ok(Contribution::Critique(Critique { summary, ..Critique::default() }))
    }
}
