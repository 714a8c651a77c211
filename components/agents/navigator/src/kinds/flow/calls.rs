//! Grows a graph of calls from the functions that match a question.

use inquest_sdk::map::{Definition, Edge, Listing, Request};
use inquest_sdk::{Host, short_name};

use crate::passages::Ranking;
use crate::search::{Search, is_of_tests_or_examples, place, request};

const MOST_SEEDS: usize = 12;
/// Of the best seeds, whose callers are added.
const SEEDS_WITH_CALLERS: usize = 5;
const CALLERS_OF_EACH: u32 = 6;
/// How many functions are opened in each round, after the seeds.
const ROUNDS: [usize; 4] = [16, 14, 12, 8];
/// A method this short may only stand for those that override it.
const LONGEST_STUB: u32 = 3;
/// A call that could be of more functions than this says nothing.
const MOST_POSSIBLE_TARGETS: usize = 3;

pub struct Function {
    pub definition: Definition,
    /// The chance of its lines, and the best search score of its chunks.
    pub chance: f32,
    pub score: f32,
    pub is_named: bool,
    /// How many calls it is from a seed.
    pub distance: usize,
    is_open: bool,
    /// How much opening it promises.
    promise: f32,
}

pub struct Call {
    pub from: usize,
    pub to: usize,
    pub line: u32,
    pub is_resolved: bool,
    /// Whether `to` overrides `from`, and is not called by it.
    pub is_override: bool,
}

#[derive(Default)]
pub struct Graph {
    pub repository: String,
    pub functions: Vec<Function>,
    pub calls: Vec<Call>,
}

impl Function {
    pub fn lines(&self) -> u32 {
        self.definition.end_line.saturating_sub(self.definition.line) + 1
    }

    pub fn holds(&self, path: &str, line: u32) -> bool {
        self.definition.path == path && (self.definition.line..=self.definition.end_line).contains(&line)
    }

    pub fn is_type(&self) -> bool {
        matches!(
            self.definition.kind.as_str(),
            "class" | "struct" | "enum" | "interface" | "trait" | "module" | "type" | "variant" | "object"
        )
    }
}

impl Graph {
    pub fn grow(search: &Search<impl Host>, ranking: &Ranking) -> Result<Self, String> {
        let Some(best) = ranking.lines.first() else { return Ok(Self::default()) };
        let mut graph =
            Self { repository: ranking.evidence(best.chunk).repository.clone(), ..Self::default() };
        graph.add_seeds(search, ranking)?;
        let seeds = graph.functions.iter().filter(|it| !it.is_type()).take(SEEDS_WITH_CALLERS);
        let callers = Vec::from_iter(seeds.map(|it| Request {
            limit: CALLERS_OF_EACH,
            ..request("callers", &graph.repository, place(&it.definition))
        }));
        for listing in search.ask_map(&callers)?.into_iter().flatten() {
            graph.add_callers(listing);
        }
        graph.open(search, MOST_SEEDS)?;
        for functions in ROUNDS {
            graph.open(search, functions)?;
        }
        graph.weigh(ranking);
        Ok(graph)
    }

    fn add_seeds(&mut self, search: &Search<impl Host>, ranking: &Ranking) -> Result<(), String> {
        let mut targets = Vec::from_iter(search.reading.symbols().into_iter().take(4).map(str::to_owned));
        targets.extend(
            search
                .case
                .question
                .split(|letter: char| !letter.is_alphanumeric())
                .find(|word| *word == "main")
                .map(str::to_owned),
        );
        let named = targets.len();
        let mut seen = Vec::new();
        for line in ranking.lines.iter().filter(|line| ranking.evidence(line.chunk).purpose == "source") {
            let text = ranking.text(line.chunk);
            let below = (line.line..text.lines.len())
                .find(|&at| text.lines[at].is_code() && text.start_of_comment(at) <= line.line);
            let signature = below
                .filter(|&at| text.lines[at].defines.is_some())
                .or_else(|| text.signature_above(line.line));
            if !seen.contains(&(line.chunk, signature)) && seen.len() < MOST_SEEDS {
                seen.push((line.chunk, signature));
                targets.push(format!(
                    "{}:{}",
                    text.evidence.path,
                    text.number(signature.unwrap_or(line.line))
                ));
            }
        }
        let requests =
            Vec::from_iter(targets.into_iter().map(|target| request("find", &self.repository, target)));
        for (place, listing) in search.ask_map(&requests)?.into_iter().enumerate() {
            let Some(Listing { target, others, is_ambiguous, .. }) = listing else { continue };
            for definition in target.into_iter().chain(others.into_iter().filter(|_| is_ambiguous).take(2)) {
                if let Some(seed) = self.entry(definition, 0, 1.0 / (1.0 + place as f32 / 6.0)) {
                    self.functions[seed].is_named |= place < named;
                }
            }
        }
        Ok(())
    }

    fn add_callers(&mut self, listing: Listing) {
        let Some(to) = listing.target.and_then(|target| self.place_of(&target)) else { return };
        for Edge { holder, line, is_resolved, .. } in listing.edges {
            if let Some(from) =
                holder.and_then(|holder| self.entry(holder, 1, self.functions[to].promise * 0.5))
            {
                self.add_call(Call { from, to, line, is_resolved, is_override: false });
            }
        }
    }

    /// Adds what the most promising functions call, and what overrides the stubs among them.
    fn open(&mut self, search: &Search<impl Host>, most: usize) -> Result<(), String> {
        let weights = search.topic.by_rarity();
        let promise = |it: &Function| {
            let substance = if it.lines() <= LONGEST_STUB { 0.6 } else { (it.lines() as f32).ln() / 3.0 };
            it.promise
                * substance
                * (1.0 + 2.0 * weights.share(search.topic.matched(short_name(&it.definition.symbol))))
        };
        let mut closed = Vec::from_iter(
            (0..self.functions.len())
                .filter(|&at| !self.functions[at].is_open && !self.functions[at].is_type()),
        );
        closed.sort_by(|&a, &b| promise(&self.functions[b]).total_cmp(&promise(&self.functions[a])));
        let mut asked = Vec::new();
        for from in closed.into_iter().take(most) {
            let function = &mut self.functions[from];
            function.is_open = true;
            asked.push((from, request("callees", &self.repository, place(&function.definition))));
            if function.definition.kind == "method" && function.lines() <= LONGEST_STUB * 3 {
                asked.push((
                    from,
                    Request {
                        limit: 6,
                        ..request("implementers", &self.repository, place(&function.definition))
                    },
                ));
            }
        }
        let listings = search.ask_map(&Vec::from_iter(asked.iter().map(|(_, request)| request.clone())))?;
        for ((from, request), listing) in asked.into_iter().zip(listings) {
            let edges = listing.unwrap_or_default().edges;
            let is_override = request.query == "implementers";
            for edge in &edges {
                let rivals = edges.iter().filter(|other| {
                    other.line == edge.line && short_name(&other.to.symbol) == short_name(&edge.to.symbol)
                });
                let callee = if is_override {
                    edge.holder.clone()
                } else {
                    Some(edge.to.clone()).filter(|_| rivals.count() <= MOST_POSSIBLE_TARGETS)
                };
                let Function { distance, promise, .. } = self.functions[from];
                if let Some(to) = callee.and_then(|callee| {
                    self.entry(callee, distance + 1, promise * if edge.is_resolved { 0.75 } else { 0.5 })
                }) {
                    self.add_call(Call {
                        from,
                        to,
                        line: edge.line,
                        is_resolved: edge.is_resolved,
                        is_override,
                    });
                }
            }
        }
        Ok(())
    }

    fn weigh(&mut self, ranking: &Ranking) {
        for line in &ranking.lines {
            let found = &ranking.chunks[line.chunk];
            let holders = self
                .functions
                .iter_mut()
                .filter(|it| it.holds(&found.text.evidence.path, found.text.number(line.line)));
            if let Some(innermost) = holders.min_by_key(|it| it.lines()) {
                innermost.chance += line.chance;
                innermost.score = innermost.score.max(line.features.get("search_share"));
            }
        }
    }

    fn place_of(&self, definition: &Definition) -> Option<usize> {
        self.functions
            .iter()
            .position(|it| it.definition.line == definition.line && it.definition.path == definition.path)
    }

    fn entry(&mut self, definition: Definition, distance: usize, promise: f32) -> Option<usize> {
        if is_of_tests_or_examples(&definition) || definition.kind == "key" {
            return None;
        }
        let place = self.place_of(&definition).unwrap_or(self.functions.len());
        if place == self.functions.len() {
            self.functions.push(Function {
                definition,
                chance: 0.0,
                score: 0.0,
                is_named: false,
                distance,
                is_open: false,
                promise,
            });
        }
        self.functions[place].promise = self.functions[place].promise.max(promise);
        Some(place)
    }

    fn add_call(&mut self, call: Call) {
        if call.from != call.to
            && !self.calls.iter().any(|other| (other.from, other.to) == (call.from, call.to))
        {
            self.calls.push(call);
        }
    }
}
