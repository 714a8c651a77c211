//! The built-in navigator. It gathers evidence and never answers.

mod graph;
mod rephrase;

use inquest_sdk::{
    Agent, Case, CaseFile, Contribution, Evidence, Findings, Host, Intent, Query, Reading, Selection,
    short_name, words,
};

/// Kinds of chunk whose name is nothing that code could call.
const NOT_SYMBOLS: [&str; 5] = ["module", "window", "section", "test", "impl"];

/// How many callers or tests are shown when they are what the question asks for.
const MOST_USERS: usize = 15;
/// How many are shown otherwise.
const FEW_USERS: usize = 2;

struct Navigator;

inquest_sdk::export_agent!(Navigator);

impl Agent for Navigator {
    fn run(case: &CaseFile, host: &impl Host) -> Result<Contribution, String> {
        let mut search = Search { case, host, text: search_text(case), findings: Findings::default() };
        if case.stage.round == 0 {
            search.gather()?;
        } else {
            for path in case.critique.iter().flat_map(|critique| &critique.missing_files).take(4) {
                search.fetch(path, "requested", 2)?;
            }
        }
        Ok(Contribution::Findings(search.findings))
    }
}

/// The question, and the words that the host carried over from earlier in the conversation.
fn search_text(case: &CaseFile) -> String {
    let asked = words::terms(&case.question);
    let carried = case.keywords.iter().filter(|keyword| !asked.contains(&keyword.term));
    let question = Reading::new(&case.question).subject();
    carried.fold(question, |text, keyword| format!("{text} {}", keyword.text))
}

fn is_test(evidence: &Evidence) -> bool {
    evidence.purpose == "test" || evidence.kind == "test"
}

struct Search<'a, H> {
    case: &'a CaseFile,
    host: &'a H,
    text: String,
    findings: Findings,
}

impl<H: Host> Search<'_, H> {
    fn gather(&mut self) -> Result<(), String> {
        let limit = self.case.count_setting("results", 8);
        let matches = self.host.find(&Query {
            text: self.text.clone(),
            limit,
            per_file: Some(2),
            ..Query::default()
        })?;
        self.choose(&matches, "match", "");
        let named = self.named_definitions()?;
        if self.case.granted("model") {
            let leads = rephrase::leads(self.case, self.host)?;
            for text in leads.searches.into_iter().take(2) {
                let found =
                    self.host.find(&Query { text, limit: 2, per_file: Some(1), ..Query::default() })?;
                self.choose(&found, "match", "");
            }
            for path in leads.paths.iter().take(2) {
                self.fetch(path, "match", 1)?;
            }
        }
        let asks_for_users = matches!(self.case.intent(), Intent::Callers | Intent::Callees | Intent::Tests);
        let named_focus = named
            .iter()
            .find(|(_, found)| asks_for_users || matches.first().is_some_and(|best| best.id == found.id));
        match (named_focus, matches.first()) {
            // The symbol may be one of several in its chunk.
            (Some((symbol, found)), _) if short_name(symbol) != short_name(&found.name) => {
                self.users_of(found, &symbol.replace("::", "."))?
            }
            (Some((_, found)), _) => self.users_of(found, &found.name)?,
            (None, Some(best)) if !NOT_SYMBOLS.contains(&best.kind.as_str()) => {
                self.users_of(best, &best.name)?
            }
            (None, _) => {}
        }
        if self.case.granted("history") && !self.findings.selections.is_empty() {
            self.commits()?;
        }
        Ok(())
    }

    fn choose<'e>(&mut self, evidence: impl IntoIterator<Item = &'e Evidence>, reason: &str, subject: &str) {
        let select = |e: &Evidence| Selection {
            id: e.id.clone(),
            reason: reason.to_owned(),
            subject: subject.to_owned(),
        };
        self.findings.selections.extend(evidence.into_iter().map(select));
    }

    /// The definition of each symbol that the question names.
    fn named_definitions(&mut self) -> Result<Vec<(String, Evidence)>, String> {
        let mut all = Vec::new();
        for symbol in Reading::new(&self.text.clone()).symbols().into_iter().take(3) {
            let found = self.host.definitions(symbol, 4)?;
            // Of several, the one that also matched the question is the one that was meant.
            let rank = |e: &&Evidence| {
                self.findings.selections.iter().position(|s| s.id == e.id).unwrap_or(usize::MAX)
            };
            let best = found.iter().min_by_key(rank).cloned();
            self.choose(&best, "definition", symbol);
            all.extend(best.map(|found| (symbol.to_owned(), found)));
        }
        Ok(all)
    }

    /// The callers and tests of a definition.
    fn users_of(&mut self, focus: &Evidence, qualified_name: &str) -> Result<(), String> {
        let mut parts = qualified_name.rsplit('.');
        let (name, owner) = (parts.next().unwrap_or_default(), parts.next());
        // Nobody calls a constructor by its own name.
        let constructor = matches!(name, "__init__" | "constructor" | "initialize" | "init" | "__construct");
        let (name, owner) = if constructor { (owner.unwrap_or(name), None) } else { (name, owner) };
        if name.is_empty() {
            return Ok(());
        }
        let symbol = if constructor { name } else { qualified_name };
        let from_graph = self.case.granted("graph") && self.relatives_of(focus, symbol);
        // References are by name alone. Where several things have the name, or it is one word that
        // any library may define too, a user must show that it knows this one.
        let others = self.host.definitions(name, 4)?;
        let namesake = others.iter().find(|other| {
            other.purpose == "source"
                && (other.path != focus.path || other.name != focus.name)
                && !constructor
        });
        let common = owner.is_some() && words::symbols(name).is_empty();
        // The graph tells namesakes apart. Where there are none, a name also finds the uses that are
        // no calls, and those that are newer than the graph.
        let wants_all = matches!(self.case.intent(), Intent::Callers | Intent::Tests);
        if from_graph && (namesake.is_some() || common || !wants_all) {
            return Ok(());
        }
        let module =
            focus.path.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
        let knows = |user: &Evidence| {
            let mentions = |word: &str| user.content.as_deref().is_some_and(|content| content.contains(word));
            user.path == focus.path
                || mentions(owner.unwrap_or(module))
                || (owner.is_none() && user.path.contains(module))
        };
        let limit = if wants_all { 100 } else { 24 };
        let mut users = self.host.references(name, limit)?;
        let cut_short = users.len() == 100;
        users.retain(|user| user.id != focus.id && user.name != qualified_name);
        // A method that is called through its interface has no caller that knows it.
        let has_known_caller =
            users.iter().any(|user| user.purpose == "source" && !is_test(user) && knows(user));
        if common || (namesake.is_some() && (has_known_caller || !wants_all)) {
            users.retain(knows);
        }
        let (tests, callers): (Vec<_>, Vec<_>) = users.iter().partition(|user| is_test(user));
        let callers: Vec<_> = callers.into_iter().filter(|caller| caller.purpose == "source").collect();
        for (found, reason, intent) in [(callers, "caller", Intent::Callers), (tests, "test", Intent::Tests)]
        {
            let asked_for = self.case.intent() == intent;
            let most = match (asked_for, from_graph) {
                (true, true) => graph::ALL as usize,
                (true, false) => MOST_USERS,
                (false, _) => FEW_USERS,
            };
            if asked_for && (found.len() > most || cut_short) {
                self.findings.gaps.push(format!(
                    "Not every {reason} of `{name}` is shown; `inquest search {name}` lists more."
                ));
            }
            if asked_for && let Some(other) = namesake {
                let Evidence { name: other, path, .. } = other;
                self.findings
                    .gaps
                    .push(format!("Uses are matched by name, and `{other}` in {path} has this one too."));
            }
            self.choose(found.into_iter().take(most), reason, name);
        }
        Ok(())
    }

    fn commits(&mut self) -> Result<(), String> {
        // Following lines back takes time, so only a question that wants a reason follows many. Those
        // may all be in one file, which the evidence has too few chunks of.
        let limit = if self.case.intent() == Intent::Why { 8 } else { 3 };
        let followed = self.host.find(&Query { text: self.text.clone(), limit, ..Query::default() })?;
        let ids: Vec<String> = followed.iter().map(|evidence| evidence.id.clone()).collect();
        let found = self.host.explain(&self.text, &ids, self.case.count_setting("commits", 5))?;
        let changed =
            |e: &&Evidence| found.commits.first().is_some_and(|commit| commit.touches.contains(&e.id));
        self.choose(followed.iter().find(changed), "match", "");
        let select = |id| Selection { id, reason: "history".to_owned(), subject: String::new() };
        self.findings.selections.extend(found.commits.into_iter().map(|commit| select(commit.id)));
        self.findings.gaps.extend(found.gaps);
        Ok(())
    }

    /// The parts of a file that best match the question, or its start if none does. A path that
    /// lacks its leading folders is understood.
    fn fetch(&mut self, path: &str, reason: &str, limit: u32) -> Result<(), String> {
        let relative = path.trim().trim_start_matches("./").trim_start_matches('/');
        if relative.is_empty() {
            return Ok(());
        }
        let within = |text: &str, pattern: String, limit| {
            let query = Query { text: text.to_owned(), limit, paths: vec![pattern], ..Query::default() };
            // A model wrote the path, so it may be no valid pattern; then there is nothing to fetch.
            self.host.find(&query).unwrap_or_default()
        };
        let by_suffix = || within(relative, format!("**/{relative}"), 1).pop();
        let Some(start) = self.host.read(relative, 1)?.or_else(by_suffix) else { return Ok(()) };
        let found = within(&self.text, start.path.clone(), limit);
        self.choose(if found.is_empty() { std::slice::from_ref(&start) } else { &found }, reason, path);
        Ok(())
    }
}
