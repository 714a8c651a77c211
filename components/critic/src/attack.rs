//! Has the model attack the analysis.

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{
    Ask, Case, CaseFile, Challenge, ChallengeKind, Critique, Host, LogLevel, Pack, Severity, clip, schema,
};

const KINDS: [&str; 5] = [
    "missing_file",
    "unsupported_assumption",
    "incomplete_retrieval",
    "reasoning_gap",
    "contradicting_evidence",
];

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
struct Reply {
    challenges: Vec<ReplyChallenge>,
    missing_files: Vec<String>,
    unchecked_assumptions: Vec<String>,
    summary: String,
    confidence_adjustment: f64,
}

#[derive(Deserialize)]
#[serde(crate = "inquest_sdk::serde")]
struct ReplyChallenge {
    description: String,
    challenge_type: ChallengeKind,
    severity: Severity,
    checkable_by: String,
}

pub fn critique(case: &CaseFile, host: &impl Host) -> Result<Critique, String> {
    let was_read = |path: &String| case.evidence.iter().any(|evidence| evidence.path == *path);
    let mut outline = if case.granted("search") { host.outline(40)? } else { Vec::new() };
    outline.retain(|path| !was_read(path));
    let challenge = schema::object([
        ("description", schema::text(240)),
        ("challenge_type", schema::one_of(KINDS)),
        ("severity", schema::one_of(["low", "medium", "high"])),
        ("checkable_by", schema::text(160)),
    ]);
    let schema = schema::object([
        ("missing_files", schema::list(schema::text(160), 3)),
        ("challenges", schema::list(challenge, 3)),
        ("unchecked_assumptions", schema::list(schema::text(160), 2)),
        ("summary", schema::text(240)),
        ("confidence_adjustment", schema::number(-0.3, 0.1)),
    ]);
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 700, share: 0.55 };
    let reply: Reply = ask.send(case, host, |pack| fill(case, &outline, pack))?;

    let mut missing_files = Vec::new();
    for named in reply.missing_files.iter().map(|path| path.trim()).filter(|path| !path.is_empty()).take(6) {
        let path =
            if case.granted("search") { existing(named, &outline, host)? } else { Some(named.to_owned()) };
        missing_files.extend(path.filter(|path| !was_read(path) && !missing_files.contains(path)));
    }
    let challenge = |c: ReplyChallenge| Challenge {
        kind: c.challenge_type,
        description: c.description,
        severity: c.severity,
        checkable_by: c.checkable_by,
    };
    Ok(Critique {
        challenges: reply
            .challenges
            .into_iter()
            .filter(|c| !c.description.trim().is_empty())
            .map(challenge)
            .collect(),
        missing_files,
        unchecked_assumptions: reply.unchecked_assumptions,
        summary: reply.summary,
        confidence_adjustment: reply.confidence_adjustment.clamp(-0.3, 0.1),
    })
}

/// The file that the model meant, or `None` if it made the name up.
fn existing(named: &str, outline: &[String], host: &impl Host) -> Result<Option<String>, String> {
    if host.read(named, 1)?.is_some() {
        return Ok(Some(named.to_owned()));
    }
    let listed = outline.iter().find(|path| path.ends_with(&format!("/{named}"))).cloned();
    if listed.is_none() {
        host.log(LogLevel::Info, &format!("the model named {named} as missing, and there is no such file"));
    }
    Ok(listed)
}

fn fill(case: &CaseFile, outline: &[String], pack: &mut Pack) {
    pack.always(&case.question_in_context());
    if let Some(analysis) = &case.analysis {
        pack.always(&format!("\nThe analyst's answer: {}\n", clip(&analysis.hypothesis, 600)));
        pack.offer(&format!("Its reasoning: {}\n", clip(&analysis.reasoning, 700)));
        pack.list(
            "Its claims:",
            analysis.claims.iter().map(|claim| format!("- {} ({})", clip(&claim.text, 240), claim.evidence)),
        );
    }
    pack.list(
        "What the analyst was given:",
        case.evidence.iter().map(|e| format!("{} {} {}", e.id, e.path, e.name)),
    );
    pack.list("Other files, which the analyst has not seen:", outline.iter().cloned());
}
