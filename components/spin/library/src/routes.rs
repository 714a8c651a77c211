//! The routes of the native server that a bundle can answer, and a few under `/bundle` that only its edge calls.

use std::sync::Arc;

use anyhow::Result;
use inquest_corpus::bundle::Bundled;
use inquest_corpus::requests::explore::{ListFiles, ShowActivity, ShowDiff, ShowFrontPage};
use inquest_corpus::requests::grep::Grep;
use inquest_corpus::requests::history::History;
use inquest_corpus::requests::map::AskMap;
use inquest_corpus::requests::read::Read;
use inquest_corpus::requests::search::Search;
use inquest_corpus::requests::why::Why;
use inquest_corpus::requests::{Scope, check_count};
use inquest_corpus::tools::text;
use inquest_corpus::{Clock, Fault, SurveyedQuestion, answer_lookup, check_question, with_content};
use inquest_diagram::Diagram;
use inquest_pipeline::edge::{LeasedSnapshots, LookedUp, LookupRequest, OpenQuestion, OpenedQuestion};
use inquest_pipeline::types::Turn;
use inquest_search::{Secrets, Summary};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::repository::location;
use crate::shelf::Shelf;
use crate::tools;

pub fn why_lacking(route: &str) -> Option<&'static str> {
    match route {
        "/api/review" => Some("a bundle has no work tree and no chunker, so it cannot review a change"),
        "/api/highlight" => Some("a bundle cannot colour source text"),
        _ => None,
    }
}

pub fn serve(target: &str, body: Option<&str>, clock: &Arc<dyn Clock>) -> Result<Value> {
    let shelf = Shelf::get()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let parts = Vec::from_iter(path.split('/').skip(1).map(decoded));
    let body = body.unwrap_or_default();
    Ok(match Vec::from_iter(parts.iter().map(String::as_str))[..] {
        ["api", "evidence", "open"] => json!(open_question(&shelf, parsed(body)?)?),
        ["api", "evidence", "look-up"] => json!(look_up(&shelf, parsed(body)?, clock)?),
        ["api", "evidence", "why"] => json!(shelf.answer(parsed::<Why>(body)?, clock)?),
        ["api", "search"] => json!(shelf.answer(parsed::<Search>(body)?, clock)?),
        ["api", "grep"] => json!(shelf.answer(parsed::<Grep>(body)?, clock)?),
        ["api", "map"] => json!(shelf.answer(parsed::<AskMap>(body)?, clock)?),
        ["api", "history"] => json!(shelf.answer(parsed::<History>(body)?, clock)?),
        ["api", "front-page"] => json!(shelf.answer(parsed::<ShowFrontPage>(body)?, clock)?),
        ["api", "tree"] => json!(shelf.answer(parsed::<ListFiles>(body)?, clock)?),
        ["api", "activity"] => json!(shelf.answer(parsed::<ShowActivity>(body)?, clock)?),
        ["api", "diff"] => json!(shelf.answer(parsed::<ShowDiff>(body)?, clock)?),
        ["api", "layout"] => json!(parsed::<Diagram>(body)?.lay_out().map_err(Fault::invalid)?),
        ["api", "repositories"] => {
            json!({ "repositories": Vec::from_iter(shelf.repositories.iter().map(describe)) })
        }
        ["api", "repositories", name, "file"] => json!(shelf.answer(lines_wanted(name, query)?, clock)?),
        ["bundle", "tools"] => tools::offer(),
        ["bundle", "call"] => json!(tools::call(&shelf, parsed(body)?, clock)?),
        ["bundle", "answer-as-text"] => json!(text::answer(&parsed(body)?)),
        _ => return Err(Fault::not_found(format!("a bundle has no such route as {path}")).into()),
    })
}

fn parsed<T: DeserializeOwned>(body: &str) -> Result<T, Fault> {
    serde_json::from_str(body)
        .map_err(|error| Fault::invalid(format!("the body is not the JSON that this route takes: {error}")))
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn open_question(
    shelf: &Shelf,
    OpenQuestion { question, repo_names, earlier, rev }: OpenQuestion,
) -> Result<OpenedQuestion> {
    if rev.is_some() {
        let refusal = "a bundle has only the present files; leave out `rev`, or ask `inquest serve`";
        return Err(Fault::invalid(refusal).into());
    }
    check_question(&question)?;
    check_count(repo_names.len())?;
    let corpus = shelf.corpus(&Scope::of(repo_names))?;
    let turns = Vec::from_iter(earlier.map(|question| Turn { question, answer: String::new() }));
    let SurveyedQuestion { text, search_text, survey } =
        SurveyedQuestion::new(&corpus, &question, &turns, Secrets::Hide)?;
    // A bundle never changes, so there is no snapshot to tell from another.
    let snapshots = corpus.repositories().map(|opened| (opened.name().to_owned(), String::new())).collect();
    Ok(OpenedQuestion { question: text, survey, pin: LeasedSnapshots { snapshots, search_text }, rev })
}

fn look_up(
    shelf: &Shelf,
    LookupRequest { pin, lookup }: LookupRequest,
    clock: &Arc<dyn Clock>,
) -> Result<LookedUp> {
    let corpus = shelf.corpus(&Scope::of(pin.snapshots.into_iter().map(|(name, _)| name)))?;
    Ok(match answer_lookup(&corpus, with_content(&corpus, lookup)?, &pin.search_text, clock) {
        Ok(value) => LookedUp { value, error: None, warnings: corpus.notes() },
        Err(error) => {
            LookedUp { value: Value::Null, error: Some(format!("{error:#}")), warnings: corpus.notes() }
        }
    })
}

fn lines_wanted(repository: &str, query: &str) -> Result<Read, Fault> {
    let parameter = |wanted: &str| {
        let (_, value) =
            query.split('&').filter_map(|pair| pair.split_once('=')).find(|(name, _)| *name == wanted)?;
        Some(decoded(&value.replace('+', " ")))
    };
    let line = |name| {
        let number = parameter(name).map(|text| text.parse()).transpose();
        number.map_err(|_| Fault::invalid(format!("give `{name}` as the number of a line")))
    };
    let path = parameter("path").ok_or_else(|| Fault::invalid("give the file's `path`"))?;
    Ok(Read {
        scope: Scope::of([repository.to_owned()]),
        path,
        start_line: line("start")?,
        end_line: line("end")?,
    })
}

fn describe(about: &Bundled) -> Value {
    let Summary { files, chunks, lines, languages, .. } = &about.summary;
    json!({
        "name": about.name, "location": location(about), "is_remote": about.ticket_links.is_some(),
        "commit": about.commit, "files": files, "chunks": chunks, "lines": lines, "languages": languages,
        "vector_coverage": 0.0, "problem": null, "id": about.id, "refreshed_at": about.built_at, "refresh_error": null,
    })
}
