//! Picks the lines of source that matter: a definition, its summary, and what the question asks about.

use inquest_sdk::{Case, CaseFile, Claim, Evidence, Intent, Selection, short_name};

use super::quotes::{claim, quote};
use crate::lines::{self, Line};

/// A definition with no more lines of code than this is shown whole.
const WHOLE_BODY: usize = 5;

const CALLED_BY: &str = "Called by";
const USED_BY: &str = "Used by";
const TESTED_BY: &str = "Tested by";
const AFFECTS: &str = "Affects";
const CALLS: &str = "Calls";

pub fn describe(evidence: &Evidence) -> String {
    match (evidence.name.as_str(), evidence.kind.as_str()) {
        ("", _) => evidence.path.clone(),
        (name, "section") => format!("\"{name}\" in {}", evidence.path),
        (name, _) => format!("`{name}` in {}", evidence.path),
    }
}

/// Claims on the evidence that the answer leads with. `symbol` is one that it defines and the question names.
pub fn main(case: &CaseFile, evidence: &Evidence, symbol: Option<&str>) -> Vec<Claim> {
    let lines = lines::read(evidence, &case.keywords);
    let signature = signature(evidence, symbol, &lines);
    let heading = match (signature, evidence.purpose.as_str()) {
        (_, "docs") => "Described",
        (Some(_), _) => "Defined",
        (None, _) => "Found in",
    };
    let mut claims = Vec::new();
    let mut taken = Vec::from_iter(signature);
    if let Some(place) = signature {
        claims.push(claim(
            heading,
            &evidence.id,
            format!("{} is defined here", describe(evidence)),
            &quote(&lines[place..=place]),
        ));
    }
    if let Some(range) = summary(&lines, signature) {
        claims.push(claim(
            heading,
            &evidence.id,
            format!("The summary of {}", describe(evidence)),
            &quote(&lines[range.clone()]),
        ));
        taken.extend(range);
    }
    let is_body = |at: &usize| Some(*at) > signature && !lines[*at].is_comment && lines[*at].is_quotable();
    let body: Vec<usize> = (0..lines.len()).filter(is_body).collect();
    if signature.is_some() && body.len() <= WHOLE_BODY {
        let text = format!("The body of {}", describe(evidence));
        claims.extend(
            body.iter().map(|&at| claim(heading, &evidence.id, text.clone(), &quote(&lines[at..=at]))),
        );
        taken.extend(body);
    }
    claims.extend(telling(case, evidence, &lines, &taken, heading, 4));
    or_first_line(claims, heading, evidence, &lines)
}

/// Claims on evidence that follows the main one.
pub fn related(case: &CaseFile, evidence: &Evidence, symbol: Option<&str>) -> Vec<Claim> {
    if symbol.is_some() {
        return main(case, evidence, symbol).into_iter().take(2).collect();
    }
    let lines = lines::read(evidence, &case.keywords);
    or_first_line(telling(case, evidence, &lines, &[], "See also", 1), "See also", evidence, &lines)
}

/// The line on which a caller or a test uses the symbol. A small class is one chunk and may be several
/// callers, so each of its calls is quoted when callers are what the question asks for.
pub fn usage(case: &CaseFile, selection: &Selection, user: &Evidence) -> Vec<Claim> {
    let name = &selection.subject;
    let lines = lines::read(user, &case.keywords);
    let own_signature = signature(user, None, &lines).filter(|_| short_name(&user.name) == name);
    let uses = || {
        (0..lines.len())
            .filter(|&at| Some(at) != own_signature && !lines[at].is_comment && lines[at].has_name(name))
    };
    let is_several = case.intent() == Intent::Callers && user.kind == "class";
    let calls = uses().filter(|&at| lines[at].text.contains(&format!("{name}(")));
    let mut places: Vec<usize> = calls.take(if is_several { usize::MAX } else { 1 }).collect();
    // The code graph also finds a call that goes by another name, and then the caller is shown by its own.
    let unnamed = lines.iter().all(|line| !line.has_name(name));
    let (heading, verb) = match selection.reason.as_str() {
        "test" => (TESTED_BY, "tests"),
        "impact" => (AFFECTS, "is affected through"),
        _ if places.is_empty() && !unnamed => (USED_BY, "uses"),
        _ => (CALLED_BY, "calls"),
    };
    if unnamed {
        places.extend(signature(user, None, &lines).or_else(|| lines.iter().position(Line::is_quotable)));
    } else if places.is_empty() {
        places.extend(uses().next());
    }
    let target = if name.is_empty() { "one of its callers".to_owned() } else { format!("`{name}`") };
    let mut claims = Vec::new();
    for place in places.into_iter().filter(|&at| lines[at].is_quotable()) {
        let text = format!("{} {verb} {target}", describe(user));
        let new = claim(heading, &user.id, text, &quote(&lines[place..=place]));
        // The host would find the same words at the same line again.
        if !claims.contains(&new) {
            claims.push(new);
        }
    }
    claims
}

/// The line that defines something that the main evidence calls.
pub fn callee(case: &CaseFile, selection: &Selection, callee: &Evidence) -> Option<Claim> {
    let lines = lines::read(callee, &case.keywords);
    let place = signature(callee, Some(&selection.subject), &lines)?;
    Some(claim(CALLS, &callee.id, format!("It calls {}", describe(callee)), &quote(&lines[place..=place])))
}

pub fn is_usage(claim: &Claim) -> bool {
    claim
        .heading
        .as_deref()
        .is_some_and(|heading| [CALLED_BY, USED_BY, TESTED_BY, AFFECTS, CALLS].contains(&heading))
}

/// The line that introduces the chunk's name, or the named symbol.
fn signature(evidence: &Evidence, symbol: Option<&str>, lines: &[Line<'_>]) -> Option<usize> {
    let is_code = |line: &Line<'_>| !line.is_comment && !line.text.trim_start().starts_with(['@', '#', '[']);
    let find = |name: &str| {
        lines.iter().position(|line| is_code(line) && line.has_name(short_name(name)) && line.is_quotable())
    };
    let own = !matches!(evidence.kind.as_str(), "section" | "window" | "module");
    symbol.and_then(find).or_else(|| find(&evidence.name).filter(|_| own))
}

/// The first sentence of the doc comment, which stands before the signature or soon after it.
fn summary(lines: &[Line<'_>], signature: Option<usize>) -> Option<std::ops::Range<usize>> {
    let is_prose = |line: &Line<'_>| line.is_comment && line.is_quotable();
    let block_start =
        |end: usize| (0..end).rev().take_while(|&at| !lines[at].text.trim().is_empty()).last().unwrap_or(end);
    let from = signature.map_or(0, block_start);
    let start = from + lines[from..].iter().position(is_prose)?;
    let in_body = signature.is_some_and(|signature| start > signature);
    if (in_body && !lines[start.saturating_sub(1)..=start].iter().any(|line| line.text.contains("\"\"\"")))
        || (signature.is_none() && start > 1)
    {
        return None;
    }
    let paragraph = lines[start..]
        .iter()
        .take(3)
        .take_while(|line| is_prose(line) && !line.prose().starts_with(['@', ':']));
    let ends = |line: &Line<'_>| line.prose().ends_with(['.', '。']) || line.prose().contains(". ");
    let length = paragraph.clone().position(ends).map_or(paragraph.count(), |last| last + 1);
    (length > 0).then_some(start..start + length)
}

/// Up to `most` lines, each chosen for the words of the question that it adds to those before it.
fn telling(
    case: &CaseFile,
    evidence: &Evidence,
    lines: &[Line<'_>],
    taken: &[usize],
    heading: &str,
    most: usize,
) -> Vec<Claim> {
    let mut chosen: Vec<usize> = Vec::new();
    let mut best_gain = 0.0_f64;
    while chosen.len() < most {
        let gain = |place: usize| {
            let uses = |keyword: &usize| {
                taken.iter().chain(&chosen).filter(|&&at| lines[at].keywords.contains(keyword)).count()
            };
            // Code that repeats a word shows what is done with it. A comment that does adds nothing.
            let counted = lines[place].keywords.iter().filter(|k| !lines[place].is_comment || uses(k) == 0);
            let fresh: f64 = counted.map(|k| case.keywords[*k].weight / (1 + 2 * uses(k)) as f64).sum();
            let start = lines[place].text.trim_start();
            let imports = ["import ", "from ", "use ", "#include"].iter().any(|word| start.starts_with(word));
            fresh
                * if imports {
                    0.3
                } else if lines[place].is_comment {
                    0.7
                } else {
                    1.0
                }
        };
        let open = (0..lines.len())
            .rev()
            .filter(|at| !taken.contains(at) && !chosen.contains(at) && lines[*at].is_quotable());
        match open.map(|place| (place, gain(place))).max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((place, gain)) if gain > best_gain / 4.0 => {
                best_gain = best_gain.max(gain);
                chosen.push(place);
            }
            _ => break,
        }
    }
    chosen.sort_unstable();
    let mention = |place: usize| {
        let words: Vec<&str> =
            lines[place].keywords.iter().map(|&k| case.keywords[k].text.as_str()).collect();
        let text = format!("{} mentions {}", describe(evidence), words.join(", "));
        claim(heading, &evidence.id, text, &quote(&lines[place..=place]))
    };
    chosen.into_iter().map(mention).collect()
}

/// Evidence can match by its path or its meaning, with none of the question's words on any line.
fn or_first_line(claims: Vec<Claim>, heading: &str, evidence: &Evidence, lines: &[Line<'_>]) -> Vec<Claim> {
    let place = signature(evidence, None, lines).or_else(|| lines.iter().position(Line::is_quotable));
    match place.filter(|_| claims.is_empty()) {
        Some(at) => vec![claim(
            heading,
            &evidence.id,
            format!("{} matches the question", describe(evidence)),
            &quote(&lines[at..=at]),
        )],
        None => claims,
    }
}
