//! Has the model attack the analysis.

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{
    Ask, Case, CaseFile, Challenge, ChallengeKind, Critique, Depth, Host, LogLevel, Pack, Severity, clip,
    estimate_tokens, listed_path, schema,
};

pub const KINDS: [&str; 5] = [
    "missing_file",
    "unsupported_assumption",
    "incomplete_retrieval",
    "reasoning_gap",
    "contradicting_evidence",
];

#[derive(Default, Deserialize)]
#[serde(crate = "inquest_sdk::serde", default)]
pub struct ModelCritique {
    challenges: Vec<ModelChallenge>,
    pub missing_files: Vec<String>,
    unchecked_assumptions: Vec<String>,
    summary: String,
    confidence_adjustment: f64,
}

#[derive(Deserialize)]
#[serde(crate = "inquest_sdk::serde")]
struct ModelChallenge {
    description: String,
    challenge_type: ChallengeKind,
    severity: Severity,
    #[serde(default)]
    checkable_by: String,
}

impl ModelCritique {
    /// `missing_files` are those of its own that exist.
    pub fn into_critique(self, case: &CaseFile, missing_files: Vec<String>) -> Critique {
        let assumptions = self.unchecked_assumptions.into_iter().filter(|text| !text.trim().is_empty());
        Critique {
            challenges: distinct(self.challenges, case),
            missing_files,
            unchecked_assumptions: assumptions.collect(),
            summary: self.summary,
            confidence_adjustment: self.confidence_adjustment.clamp(-0.3, 0.1),
        }
    }
}

pub fn critique(case: &CaseFile, host: &impl Host, depth: Depth) -> Result<Critique, String> {
    let was_read = |path: &String| case.evidence.iter().any(|evidence| evidence.path == *path);
    let mut outline = if case.granted("search") { host.outline(40)? } else { Vec::new() };
    outline.retain(|path| !was_read(path));
    let challenge = schema::object([
        ("description", schema::text(240)),
        ("challenge_type", schema::one_of(KINDS)),
        ("severity", schema::one_of(["low", "medium", "high"])),
        ("checkable_by", schema::text(160)),
    ]);
    // The verdict comes first, or a small model lists faults before it has found any.
    let schema = schema::object([
        ("summary", schema::text(240)),
        ("missing_files", schema::list(schema::text(160), 3)),
        ("challenges", schema::list(challenge, 3)),
        ("unchecked_assumptions", schema::list(schema::text(160), 2)),
        ("confidence_adjustment", schema::number(-0.3, 0.1)),
    ]);
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 700, share: 0.55 };
    let reply: ModelCritique = ask.send(case, host, |pack| write_prompt(case, &outline, pack))?;

    let mut missing_files = Vec::new();
    for named in reply.missing_files.iter().map(|path| path.trim()).filter(|path| !path.is_empty()).take(6) {
        let path =
            if case.granted("search") { file_meant(named, &outline, host)? } else { Some(named.to_owned()) };
        // Where the preset can fetch more of a file, having read some of it is not enough.
        let is_wanted = |path: &String| depth != Depth::Brief || !was_read(path);
        missing_files.extend(path.filter(|path| is_wanted(path) && !missing_files.contains(path)));
    }
    Ok(reply.into_critique(case, missing_files))
}

/// A small model fills the list with copies of one challenge, or of the answer itself.
fn distinct(replies: Vec<ModelChallenge>, case: &CaseFile) -> Vec<Challenge> {
    let answer = case.analysis.as_ref().map_or("", |analysis| analysis.hypothesis.trim());
    let mut challenges: Vec<Challenge> = Vec::new();
    for ModelChallenge { description, challenge_type: kind, severity, checkable_by } in replies {
        let text = description.trim();
        if !text.is_empty()
            && text != answer
            && challenges.iter().all(|earlier| earlier.description.trim() != text)
        {
            challenges.push(Challenge { kind, description, severity, checkable_by });
        }
    }
    challenges
}

/// The file that the model meant, or `None` if it made the name up.
pub fn file_meant(named: &str, outline: &[String], host: &impl Host) -> Result<Option<String>, String> {
    if host.read(named, 1)?.is_some() {
        return Ok(Some(named.to_owned()));
    }
    let listed = listed_path(named, outline).map(str::to_owned);
    if listed.is_none() {
        host.log(LogLevel::Info, &format!("the model named {named} as missing, and there is no such file"));
    }
    Ok(listed)
}

/// Each list gets a share of the room, so that the claims do not crowd out the files.
fn write_prompt(case: &CaseFile, outline: &[String], pack: &mut Pack) {
    pack.always(&case.question_in_context());
    let analysis = case.analysis.as_ref();
    if let Some(analysis) = analysis {
        pack.always(&format!("\nThe analyst's answer: {}\n", clip(&analysis.hypothesis, 600)));
        let claims = analysis
            .own_claims()
            .map(|(_, claim)| format!("- {} ({})", clip(&claim.text, 240), claim.evidence));
        pack.list("Its claims:", first_that_fit(pack.tokens_left() / 3, claims.collect()));
    }
    let given = case.evidence.iter().map(|e| format!("{} {} {}", e.id, e.path, e.name));
    pack.list("What the analyst was given:", first_that_fit(pack.tokens_left() / 2, given.collect()));
    pack.list(
        "Other files, which the analyst has not seen:",
        first_that_fit(pack.tokens_left() / 3 * 2, outline.to_vec()),
    );
    if let Some(analysis) = analysis {
        pack.offer(&format!("\nThe analyst's reasoning: {}\n", clip(&analysis.reasoning, 700)));
    }
    pack.offer("\nIs the analyst's answer sound, incomplete or probably wrong?\n");
}

fn first_that_fit(tokens: u32, lines: Vec<String>) -> impl Iterator<Item = String> {
    let mut used = 0;
    lines.into_iter().take_while(move |line| {
        used += estimate_tokens(line);
        used <= tokens
    })
}
