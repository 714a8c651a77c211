//! A made-up repository, and a question about it that the four standard stages have answered.

use std::sync::Arc;

use anyhow::{Context, Result};
use async_trait::async_trait;
use inquest_pipeline::capability::{Lookup, Services, Towards, Walk};
use inquest_pipeline::preset::Role;
use inquest_pipeline::trace::{ModelCall, Usage};
use inquest_pipeline::types::{
    Analysis, Claim, Commit, Contribution, Critique, Evidence, Findings, Keyword, Prompt, Provenance, Query,
    Relation, Relations, Selection, Synthesis, TokenBudget,
};
use inquest_pipeline::{Ledger, Preset, Run, Survey, Task};
use serde_json::{Value, json};

use crate::placeholder;

pub const QUESTION: &str = "why is tax rounded on each line?";

const NO_TOOLS: &str = "The sample has callers and callees, but none of the graph's tools.";
const QUOTE: &str = "return round_half_up(price * rate)";
pub(crate) const PRICING: &str =
    "def line_tax(price, rate):\n    # TODO: exempt books.\n    return round_half_up(price * rate)\n";

/// A file of the sample, which is one chunk.
struct SampleFile {
    path: &'static str,
    language: &'static str,
    purpose: &'static str,
    name: &'static str,
    kind: &'static str,
    content: &'static str,
}

const PRICING_PATH: &str = "shop/pricing.py";
const FILES: [SampleFile; 4] = [
    SampleFile {
        path: PRICING_PATH,
        language: "python",
        purpose: "source",
        name: "line_tax",
        kind: "function",
        content: PRICING,
    },
    SampleFile {
        path: "shop/cart.py",
        language: "python",
        purpose: "source",
        name: "total",
        kind: "function",
        content: "def total(cart):\n    return sum(line_tax(*line) for line in cart)",
    },
    SampleFile {
        path: "tests/test_cart.py",
        language: "python",
        purpose: "test",
        name: "test_empty",
        kind: "test",
        content: "def test_empty():\n    assert total([]) == 0",
    },
    SampleFile {
        path: "docs/adr/1-tax.md",
        language: "markdown",
        purpose: "docs",
        name: "Tax",
        kind: "section",
        content: "# Tax\n\nStatus: accepted\n\nTax is rounded on each line, as invoices show it.",
    },
];

/// Answers capability calls from the sample, and a prompt with a placeholder.
pub fn services() -> Arc<dyn Services> {
    Arc::new(Shop)
}

/// A run that has come to a stage `plugin` after the four standard ones. `keys` are that stage's TOML.
pub(crate) fn run_up_to_plugin(keys: &str) -> Result<(Run, Task, Ledger)> {
    let standard: String = Role::BUILT_IN.map(|role| format!("[[stage]]\ncomponent = \"{role}\"\n")).concat();
    let text = format!("{standard}[[stage]]\ncomponent = \"plugin.wasm\"\n{keys}");
    let preset = Preset::parse("sample", &text).map_err(|refusal| anyhow::anyhow!(refusal.reason))?;
    let keywords = [("tax", "tax"), ("rounded", "round"), ("line", "line")].map(|(text, term)| Keyword {
        text: text.to_owned(),
        term: term.to_owned(),
        weight: 1.0,
        files: chunks(usize::MAX, |chunk| holds(chunk, term)).len() as u32,
    });
    let survey = Survey { keywords: keywords.into(), files: FILES.len(), ..Survey::default() };
    let mut run = Run::new(preset, QUESTION, vec!["shop".to_owned()], Vec::new(), survey);
    let mut ledger = Ledger::default();
    for contribution in contributions(&mut ledger) {
        let task = run.next(&ledger).context("the sample ended early")?;
        run.report(task, Ok(contribution), Usage::default(), 0, &ledger);
    }
    let task = run.next(&ledger).context("the sample ended early")?;
    Ok((run, task, ledger))
}

fn contributions(ledger: &mut Ledger) -> [Contribution; 4] {
    let select = |id, reason: &str| Selection { id, reason: reason.to_owned(), subject: String::new() };
    let source = chunks(2, |chunk| chunk.purpose == "source").into_iter();
    let mut selections: Vec<Selection> =
        source.map(|chunk| select(ledger.enter_evidence(chunk).id, "match")).collect();
    let evidence = selections[0].id.clone();
    selections.push(select(ledger.enter_commit(commit(vec![evidence.clone()])).id, "history"));
    let text = "`line_tax` rounds the tax of one line.".to_owned();
    [
        Contribution::Findings(Findings { selections, gaps: Vec::new() }),
        Contribution::Analysis(Analysis {
            hypothesis: "So that totals match the invoices.".to_owned(),
            claims: vec![Claim { text, evidence, quote: QUOTE.to_owned(), heading: None }],
            confidence_hint: 0.7,
            ..Analysis::default()
        }),
        Contribution::Critique(Critique {
            summary: "The claim covers the question.".to_owned(),
            ..Critique::default()
        }),
        Contribution::Synthesis(Synthesis {
            answer: "Each line is rounded [1], so that totals match the invoices.".to_owned(),
            citations: vec![1],
            addressed: Vec::new(),
        }),
    ]
}

fn chunks(limit: usize, keep: impl Fn(&Evidence) -> bool) -> Vec<Evidence> {
    FILES.iter().map(chunk_of).filter(keep).take(limit).collect()
}

fn chunk_of(file: &SampleFile) -> Evidence {
    let content = file.content.trim_end();
    Evidence {
        id: String::new(),
        repository: "shop".to_owned(),
        path: file.path.to_owned(),
        language: file.language.to_owned(),
        purpose: file.purpose.to_owned(),
        name: file.name.to_owned(),
        kind: file.kind.to_owned(),
        start_line: 1,
        end_line: content.lines().count() as u32,
        score: 0.6,
        content: Some(content.to_owned()),
    }
}

fn holds(chunk: &Evidence, word: &str) -> bool {
    chunk.content.as_ref().is_some_and(|content| content.to_lowercase().contains(&word.to_lowercase()))
}

fn calls(chunk: &Evidence, symbol: &str) -> bool {
    chunk.name != symbol && holds(chunk, &format!("{symbol}("))
}

fn commit(touches: Vec<String>) -> Commit {
    Commit {
        id: String::new(),
        repository: "shop".to_owned(),
        hash: "5e1f".repeat(10),
        message: "Round tax on each line\n\nTotals were a cent off the invoices.".to_owned(),
        author: "A. Shopkeeper".to_owned(),
        timestamp: "2025-03-04T10:00:00Z".to_owned(),
        files_changed: vec![PRICING_PATH.to_owned()],
        touches,
        score: 0.8,
    }
}

struct Shop;

#[async_trait]
impl Services for Shop {
    fn budget(&self) -> TokenBudget {
        TokenBudget { input: 6_000, output: 1_200 }
    }

    async fn complete(&self, prompt: Prompt) -> ModelCall {
        let schema = prompt.schema.as_deref().map(serde_json::from_str).transpose();
        let call = ModelCall::new("placeholder".to_owned(), self.budget(), prompt);
        match schema {
            Ok(Some(schema)) => ModelCall { reply: Some(placeholder::fitting(&schema).to_string()), ..call },
            Ok(None) => ModelCall { reply: Some(placeholder::TEXT.to_owned()), ..call },
            Err(error) => call.unavailable(format!("the agent's schema is not JSON: {error}")),
        }
    }

    async fn look_up(&self, lookup: Lookup) -> Result<Value, String> {
        Ok(match lookup {
            Lookup::Find(query) => json!(find(&query)?),
            Lookup::Definitions { symbol, limit } => json!(chunks(limit, |chunk| chunk.name == symbol)),
            Lookup::References { symbol, limit } => json!(chunks(limit, |chunk| calls(chunk, &symbol))),
            Lookup::Read { path, line, .. } => {
                json!(chunks(1, |chunk| chunk.path == path && (1..=chunk.end_line).contains(&line)).pop())
            }
            Lookup::Outline { limit } => {
                json!(Vec::from_iter(chunks(limit, |_| true).into_iter().map(|chunk| chunk.path)))
            }
            Lookup::Explain { evidence, limit, .. } => json!(explain(evidence, limit)),
            Lookup::Walk(start) => json!(walk(start)),
            Lookup::GraphGuide => json!(NO_TOOLS),
            Lookup::GraphTools { .. } => json!([]),
            Lookup::GraphCallChanges { .. } => json!(false),
            Lookup::GraphCall { .. } => return Err(NO_TOOLS.to_owned()),
            _ => return Err("the sample has nothing for this capability; try it on a repository".to_owned()),
        })
    }
}

fn find(query: &Query) -> Result<Vec<Evidence>, String> {
    let paths = inquest_index::PathPatterns::new(&query.paths).map_err(|error| error.to_string())?;
    let words: Vec<&str> =
        query.text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).collect();
    Ok(chunks(query.limit as usize, |chunk| {
        paths.keeps(&chunk.path)
            && (query.languages.is_empty() || query.languages.contains(&chunk.language))
            && words.iter().any(|word| holds(chunk, word))
    }))
}

fn explain(evidence: Vec<Evidence>, limit: usize) -> Provenance {
    let touches =
        evidence.into_iter().filter(|chunk| chunk.path == PRICING_PATH).map(|chunk| chunk.id).collect();
    Provenance { commits: Vec::from_iter((limit > 0).then(|| commit(touches))), gaps: Vec::new() }
}

fn walk(Walk { definition, symbol, towards, limit, .. }: Walk) -> Relations {
    let near = chunks(limit, |chunk| match towards {
        Towards::Callers => calls(chunk, &symbol),
        Towards::Callees => calls(&definition, &chunk.name),
    });
    let relation =
        |evidence: Evidence| Relation { name: evidence.name.clone(), evidence, hops: 1, via: symbol.clone() };
    Relations { found: near.into_iter().map(relation).collect(), gaps: Vec::new() }
}
