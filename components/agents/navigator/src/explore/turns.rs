//! The conversation in which the model looks things up until it says that it is done.

use inquest_sdk::conversation::{Dialogue, Round, ToolCall};
use inquest_sdk::dossier::{Dossier, EXPLORED, LOOKED_UP, commit_heading, qualified_path};
use inquest_sdk::{Case, Host, LogLevel, ModelError, Selection, clip, with_instructions};

use super::first::{first_evidence, holds};
use super::keep::{Kept, Made};
use super::look_up::{Item, LookUp};
use super::place::{Place, first_line};
use super::source;
use super::tools::{self, Arguments, DONE};
use crate::search::Search;

/// For a preset that does not set `turns`, and for a later round.
const DEFAULT_TURNS: u32 = 8;
const TURNS_OF_LATER_ROUND: u32 = 4;
const MOST_CALLS_IN_TURN: usize = 8;
const MOST_REQUESTS: usize = 4;
/// In characters: the most that one result takes, and the least that is worth a further turn.
const LONGEST_RESULT: usize = 12_000;
const LEAST_ROOM: usize = 1_500;
/// Nine tenths of the three characters for each token that the host reckons with. The rest is for the model's turns.
const CHARACTERS_PER_TOKEN: f64 = 2.7;
const MOST_OUTPUT_TOKENS: u32 = 1_500;
const LAST_TURN: &str = "No look-ups are left. Call done now.";

struct Exploration {
    dialogue: Dialogue,
    /// By their numbers. The first is `L0`.
    made: Vec<Made>,
    /// How many more characters the conversation has room for.
    room: usize,
}

/// How the model ended.
struct Ending {
    kept: Kept,
    not_found: String,
    is_settled: bool,
}

pub fn from_first_evidence(search: &mut Search<impl Host>) -> Result<(), String> {
    let first = first_evidence(search);
    let mut exploration = Exploration::new(search, search.case.question_in_context(), first);
    let Some(ending) = exploration.run(search, search.case.count_setting("turns", DEFAULT_TURNS))? else {
        return Ok(());
    };
    let anchor = search.findings.selections.first().map(|first| first.id.clone());
    search.findings.gaps.clear();
    exploration.hand_on(search, ending, anchor)
}

/// Looks for what the analyst and the critic found missing.
pub fn for_what_is_missing(search: &mut Search<impl Host>) -> Result<(), String> {
    let case = search.case;
    let dossier = Dossier::of(case).unwrap_or_default();
    let anchor = case.findings.selections.first().map(|first| first.id.clone());
    let requests = Vec::from_iter(case.critique.iter().flat_map(|it| &it.missing_files).take(MOST_REQUESTS));
    let gaps = Vec::from_iter(case.analysis.iter().flat_map(|it| &it.gaps).take(MOST_REQUESTS));

    let mut items = Vec::new();
    for request in &requests {
        let Ok(found) = fetch(search, request) else { continue };
        let is_kept = |item: &Item| matches!(item, Item::Lines(lines, _) if dossier.evidence.iter().any(|(old, _)| holds(old, lines)));
        items.extend(found.items.into_iter().filter(|item| !is_kept(item)));
        search.findings.selections.extend(anchor.iter().map(|id| note(id, "requested", request)));
    }
    if items.is_empty() && gaps.is_empty() {
        return Ok(());
    }

    let mut opening = case.question_in_context() + "Kept already:\n";
    for (it, _) in &dossier.evidence {
        opening += &format!(
            "{}:{}-{} {}\n",
            qualified_path(case, &it.repository, &it.path),
            it.start_line,
            it.end_line,
            it.name
        );
    }
    opening.extend(dossier.commits.iter().map(|(commit, _)| commit_heading(commit, "") + "\n"));
    opening += "Reviewers ask for the following. Keep only what is new and bears on the answer.\n";
    opening.extend(gaps.iter().chain(&requests).map(|wanted| format!("- {}\n", clip(wanted, 300))));
    let fetched =
        LookUp { items, summary: Some("from the files that they name".to_owned()), ..LookUp::default() };
    let mut exploration = Exploration::new(search, opening, fetched);
    match exploration.run(search, case.count_setting("turns", DEFAULT_TURNS).min(TURNS_OF_LATER_ROUND))? {
        Some(ending) => exploration.hand_on(search, ending, anchor),
        None => Ok(()),
    }
}

/// A definition or some lines, or else the parts of a file that best match the question.
fn fetch(search: &Search<impl Host>, request: &str) -> Result<LookUp, String> {
    let file = request.rsplit_once(':').map_or(request, |(file, _)| file);
    // A names-only stage knows a long path only by its end, which the host completes.
    let path = search.host.read(file, 1)?.map_or(file.to_owned(), |start| start.path);
    let whole = request.replacen(file, &path, 1);
    if Place::find(search, &whole).is_ok_and(|place| !place.is_whole_file) {
        return source::read(search, &whole);
    }
    let matching = source::search(search, &search.text, &path)?;
    if matching.items.is_empty() { source::read(search, &path) } else { Ok(matching) }
}

impl Exploration {
    fn new(search: &Search<impl Host>, opening: String, mut first: LookUp) -> Self {
        let case = search.case;
        let system = with_instructions(include_str!("prompt.txt"), case);
        let tools = tools::definitions(case);
        let of_tools: usize = tools.iter().map(|tool| tool.description.len() + tool.schema.len()).sum();
        let shown = first.show(case, LONGEST_RESULT);
        let user = format!("{opening}\nL0: {}\n{shown}", first.summary());
        let whole_room = (f64::from(search.host.budget().input) * CHARACTERS_PER_TOKEN) as usize;
        Self {
            room: whole_room.saturating_sub(system.len() + of_tools + user.len()),
            made: vec![Made { description: "The first search".to_owned(), found: first }],
            dialogue: Dialogue {
                system,
                user,
                tools,
                max_output_tokens: MOST_OUTPUT_TOKENS,
                ..Dialogue::default()
            },
        }
    }

    /// Gives nothing if the model's context turns out to be too small to start.
    fn run(&mut self, search: &Search<impl Host>, turns: u32) -> Result<Option<Ending>, String> {
        let mut trouble = None;
        let mut is_last_turn = turns == 1;
        if is_last_turn {
            self.dialogue.user += LAST_TURN;
        }
        for turn in 1..=turns {
            let said = match search.host.next_turn(&self.dialogue) {
                Ok(said) => said,
                Err(ModelError::TooLarge(_)) if turn == 1 => return Ok(None),
                Err(ModelError::TooLarge(_)) => break,
                Err(ModelError::BadReply(reason) | ModelError::Unavailable(reason)) if turn == 1 => {
                    return Err(reason);
                }
                Err(ModelError::BadReply(reason) | ModelError::Unavailable(reason)) => {
                    trouble = Some(format!("The search stopped early: {reason}"));
                    break;
                }
            };
            let mut results = Vec::new();
            for (place, call) in said.calls.iter().enumerate() {
                results.push(match call.tool.as_str() {
                    DONE => "Nothing was kept. Name each as it was shown, or look further first.".to_owned(),
                    _ if place >= MOST_CALLS_IN_TURN => {
                        format!("Not made: make up to {MOST_CALLS_IN_TURN} in one turn.")
                    }
                    _ => self.look_up(search, call, said.calls.len().min(MOST_CALLS_IN_TURN) - place),
                });
            }
            if let Some(ending) =
                said.calls.iter().find(|call| call.tool == DONE).and_then(|call| self.end(search, call))
            {
                return Ok(Some(ending));
            }
            if is_last_turn {
                break;
            }
            self.room = self.room.saturating_sub(said.text.len() + said.verbatim.len());
            is_last_turn = turn + 1 == turns || self.room < LEAST_ROOM;
            results.extend(is_last_turn.then(|| LAST_TURN.to_owned()));
            self.dialogue.rounds.push(Round { said, results });
        }
        search
            .host
            .log(LogLevel::Info, "the model did not say what to keep, so all that it found is handed on");
        let mut kept = Kept::everything(&self.made);
        kept.gaps.extend(trouble);
        Ok(Some(Ending { kept, not_found: String::new(), is_settled: false }))
    }

    /// `calls_left` in this turn, this one included, share the room.
    fn look_up(&mut self, search: &Search<impl Host>, call: &ToolCall, calls_left: usize) -> String {
        let arguments = Arguments::of(call);
        let mut found = tools::look_up(search, &call.tool, &arguments)
            .unwrap_or_else(|reason| LookUp { summary: Some(clip(&reason, 300)), ..LookUp::default() });
        let shown = found.show(search.case, LONGEST_RESULT.min(self.room / calls_left));
        let (target, summary) = (clip(&arguments.describe(), 120), found.summary());
        search.host.looked_up(&call.tool, &target, &summary);
        let result = format!("L{} {}: {summary}\n{shown}", self.made.len(), call.tool).trim_end().to_owned();
        self.room = self.room.saturating_sub(result.len());
        self.made.push(Made { description: format!("{} {target}: {summary}", clip(&call.tool, 20)), found });
        result
    }

    /// Gives nothing if none of what the model names exists, or if it gives up without having looked.
    fn end(&self, search: &Search<impl Host>, call: &ToolCall) -> Option<Ending> {
        let arguments = Arguments::of(call);
        let names = arguments.texts("keep");
        let kept = Kept::named(search, &names, &self.made);
        let is_result = |name: &&str| {
            name.is_empty() || name.strip_prefix('L').is_some_and(|it| it.parse::<usize>().is_ok())
        };
        let not_found = clip(arguments.text("missing"), 500);
        let has_looked = self.made.len() > 1 || search.case.stage.round > 0;
        let is_acceptable = !kept.is_empty() || (has_looked && names.iter().all(is_result));
        is_acceptable.then_some(Ending { kept, not_found, is_settled: true })
    }

    /// Notes need an id to be tied to, for which `anchor` serves.
    fn hand_on(
        self,
        search: &mut Search<impl Host>,
        mut ending: Ending,
        anchor: Option<String>,
    ) -> Result<(), String> {
        search.achieved("search_settled", ending.is_settled && ending.not_found.is_empty());
        search.achieved("kept_list_is_cut", ending.kept.has_cut_list);
        search.findings.gaps.append(&mut ending.kept.gaps);
        let anchor = match anchor {
            Some(anchor) => Some(anchor),
            None => any_id(search)?,
        };
        let mut selections = ending.kept.into_selections(search, anchor.as_deref())?;
        if let Some(id) = anchor.or(selections.first().map(|first| first.id.clone())) {
            selections.push(note(&id, EXPLORED, &ending.not_found));
            let made = self.made.iter().skip(1).filter(|it| !it.description.starts_with("read "));
            selections.extend(made.map(|it| note(&id, LOOKED_UP, &it.description)));
        }
        search.findings.selections.splice(..0, selections);
        Ok(())
    }
}

/// Of the first line of some file, for a question that matched nothing.
fn any_id(search: &Search<impl Host>) -> Result<Option<String>, String> {
    let Some(path) = search.host.outline(1)?.pop() else { return Ok(None) };
    Ok(first_line(search, "", &path)?.map(|line| line.id))
}

fn note(id: &str, reason: &str, subject: &str) -> Selection {
    Selection { id: id.to_owned(), reason: reason.to_owned(), subject: subject.to_owned() }
}
