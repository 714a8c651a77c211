//! Asks the model for other words to search by, and for files that search may have missed.

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{Ask, Case, CaseFile, Host, listed_path, schema};

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
pub struct Leads {
    pub searches: Vec<String>,
    pub paths: Vec<String>,
}

pub fn leads(case: &CaseFile, host: &impl Host) -> Result<Leads, String> {
    let outline = host.outline(20)?;
    let schema = schema::object([
        ("searches", schema::list(schema::text(80), 2)),
        ("paths", schema::list(schema::text(160), 2)),
    ]);
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 400, share: 0.3 };
    let mut leads: Leads = ask.send(case, host, |pack| {
        pack.always(&case.question_in_context());
        pack.list("Some of the repository's files:", outline.iter().cloned());
    })?;
    leads.searches.dedup();
    for path in leads.paths.iter_mut().filter(|path| !outline.contains(path)) {
        if let Some(listed) = listed_path(path, &outline) {
            listed.clone_into(path);
        }
    }
    Ok(leads)
}
