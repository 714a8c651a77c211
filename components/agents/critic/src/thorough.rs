//! Has a model with room for it review the analysis of what a navigator explored.

use inquest_sdk::dossier::{Dossier, commit_heading, evidence_heading};
use inquest_sdk::serde_json::json;
use inquest_sdk::{Ask, Case, CaseFile, Critique, Host, Pack, clip, schema};

use crate::attack::{KINDS, ModelCritique, file_meant};

/// How many of the files that best match the question are looked at, and how many requests are passed on.
const NEAREST_FILES: u32 = 8;
const MOST_REQUESTS: usize = 4;

pub fn critique(case: &CaseFile, dossier: &Dossier, host: &impl Host) -> Result<Critique, String> {
    let mut unread = if case.granted("search") { host.outline(NEAREST_FILES)? } else { Vec::new() };
    unread.retain(|path| dossier.evidence.iter().all(|(evidence, _)| evidence.path != *path));
    let challenge = schema::object([
        ("description", schema::any_text()),
        ("challenge_type", schema::one_of(KINDS)),
        ("severity", schema::one_of(["low", "medium", "high"])),
    ]);
    let schema = schema::object([
        ("summary", schema::any_text()),
        ("missing_files", schema::any_list(schema::any_text())),
        ("challenges", schema::any_list(challenge)),
        ("confidence_adjustment", json!({ "type": "number" })),
    ]);
    let ask = Ask { system: include_str!("thorough.txt"), schema, max_output_tokens: 1_200, share: 1.0 };
    let reply: ModelCritique = ask.send(case, host, |pack| write_prompt(case, dossier, &unread, pack))?;

    let mut requests = Vec::new();
    for named in
        reply.missing_files.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).take(MOST_REQUESTS)
    {
        let request =
            if case.granted("search") { existing(named, &unread, host)? } else { Some(named.to_owned()) };
        requests.extend(request.filter(|request| !requests.contains(request)));
    }
    Ok(reply.into_critique(case, requests))
}

/// The request with its file's whole path, or `None` if there is no such file.
fn existing(request: &str, unread: &[String], host: &impl Host) -> Result<Option<String>, String> {
    if let Some((file, name)) = request.rsplit_once(':')
        && host.read(file, 1)?.is_some()
    {
        return Ok(Some(format!("{file}:{name}")));
    }
    file_meant(request, unread, host)
}

fn write_prompt(case: &CaseFile, dossier: &Dossier, unread: &[String], pack: &mut Pack) {
    pack.always(&case.question_in_context());
    let claims = case.analysis.as_ref().map_or(&[][..], |analysis| &analysis.claims);
    if let Some(analysis) = &case.analysis {
        pack.always(&format!("Answer: {}\n", clip(&analysis.hypothesis, 1_000)));
    }
    let evidence = dossier.evidence.iter().map(|(it, _)| (&it.id, evidence_heading(case, it, "")));
    let commits = dossier.commits.iter().map(|(it, note)| (&it.id, commit_heading(it, note)));
    let with_claims = evidence.chain(commits).map(|(id, heading)| {
        let own = claims.iter().filter(|claim| claim.evidence == *id);
        heading + &String::from_iter(own.map(|claim| format!("\n- {}", clip(&claim.text, 400))))
    });
    pack.list("What was read, and the claims on it:", with_claims);
    pack.list("Look-ups:", dossier.look_ups.iter().map(|it| (*it).to_owned()));
    pack.list("Some unread files:", unread.iter().cloned());
}
