//! A verifier that judges whether each quote supports its claim.
//!
//! The host only checks that a quote is in the source. With a model, this asks whether the quote
//! shows what the claim says. With none, it rejects a claim about a name that its evidence lacks.

#[cfg(test)]
mod tests;

use inquest_sdk::serde::Deserialize;
use inquest_sdk::{
    Agent, Ask, Case, CaseFile, Claim, Contribution, Host, LogLevel, Verdict, clip, schema, short_name, words,
};

struct QuoteCheck;

inquest_sdk::export_agent!(QuoteCheck);

impl Agent for QuoteCheck {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        if case.stage.names_only {
            return Err("it has to read the quotes; give its stage `view = \"full\"`".to_owned());
        }
        let claims = case.analysis.as_ref().map_or(&[][..], |analysis| &analysis.claims);
        let verdicts = if case.granted("model") && !claims.is_empty() {
            by_model(case, claims, host)?
        } else {
            (1..).zip(claims).filter_map(|(number, claim)| by_names(case, number, claim)).collect()
        };
        host.log(LogLevel::Info, &format!("judged {} of {} claims", verdicts.len(), claims.len()));
        Ok(Contribution::Verdicts(verdicts))
    }
}

#[derive(Deserialize)]
#[serde(crate = "inquest_sdk::serde")]
struct ModelVerdicts {
    verdicts: Vec<Verdict>,
}

fn by_model(case: &CaseFile, claims: &[Claim], host: &impl Host) -> Result<Vec<Verdict>, String> {
    let count = claims.len() as u32;
    // The reason comes first, so that the model has thought before it decides.
    let verdict = schema::object([
        ("claim", schema::integer(1, count.into())),
        ("reason", schema::text(200)),
        ("supported", schema::flag()),
    ]);
    let schema = schema::object([("verdicts", schema::list(verdict, count))]);
    let ask = Ask { system: include_str!("prompt.txt"), schema, max_output_tokens: 100 * count, share: 0.6 };
    let mut shown = Vec::new();
    let reply: ModelVerdicts = ask.send(case, host, |pack| {
        shown.clear();
        for (number, claim) in (1..).zip(claims) {
            let place = case.evidence_with_id(&claim.evidence).map_or("a commit", |evidence| &evidence.path);
            let text = clip(&claim.text, 400);
            let quote = clip(&claim.quote, 1_200);
            if pack.offer(&format!("Claim {number}: {text}\nQuote, from {place}:\n{quote}\n\n")) {
                shown.push(number);
            }
        }
    })?;
    // A verdict on a claim that did not fit in the prompt would be a guess.
    let first_on = |number: u32| reply.verdicts.iter().find(|verdict| verdict.claim == number).cloned();
    Ok(shown.into_iter().filter_map(first_on).collect())
}

/// `None` for a claim that names no code, of which a rule can say nothing.
fn by_names(case: &CaseFile, number: u32, claim: &Claim) -> Option<Verdict> {
    let evidence = case.evidence_with_id(&claim.evidence)?;
    let known = [evidence.content.as_deref()?, &evidence.name, &evidence.path];
    let names = words::symbols(&claim.text);
    let stray = names.iter().find(|name| !known.iter().any(|text| text.contains(short_name(name))));
    let reason = match stray {
        Some(name) => format!("the claim is about `{name}`, which is not in the lines that it cites"),
        None => "every name in the claim is in the lines that it cites".to_owned(),
    };
    (!names.is_empty()).then_some(Verdict { claim: number, supported: stray.is_none(), reason })
}
