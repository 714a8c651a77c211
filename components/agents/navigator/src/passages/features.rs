//! Measures a line for the model that says whether it holds the answer.

use inquest_fitted::Features;
use inquest_sdk::{Host, short_name};

use super::chunks::Found;
use crate::search::Search;
use crate::text::{Text, shape};
use crate::topic::{Matched, Weights};

/// A question with one of these wants a number.
const QUANTITIES: [&str; 15] = [
    "many", "long", "big", "much", "large", "often", "max", "maximum", "limit", "size", "timeout", "port",
    "number", "interval", "length",
];

/// A question with a word that starts so is about something that is refused or goes wrong.
const FAILURES: [&str; 12] = [
    "error",
    "exception",
    "throw",
    "rais",
    "fail",
    "panic",
    "reject",
    "refus",
    "stop",
    "prevent",
    "complain",
    "message",
];

pub struct Measure<'a, 'b, H> {
    search: &'a Search<'b, H>,
    all: &'a [Found],
    pub rarity: Weights,
    local: Weights,
    own: Weights,
    asked: Weights,
    asked_earlier: Weights,
    rarest: Weights,
    first: Weights,
    last: Weights,
    symbols: Vec<&'a str>,
    wants_number: bool,
    says_default: bool,
    wants_failure: bool,
    /// What a how-to question wants to add.
    new_thing: Weights,
}

impl<'a, 'b, H: Host> Measure<'a, 'b, H> {
    pub fn new(search: &'a Search<'b, H>, all: &'a [Found]) -> Self {
        let topic = &search.topic;
        let question = search.case.question.to_lowercase();
        let wants_number = shape::names(&question).any(|word| QUANTITIES.contains(&word));
        Self {
            search,
            all,
            rarity: topic.by_rarity(),
            local: topic
                .by_rarity_among(all.iter().flat_map(|found| &found.text.lines).map(|line| line.matched)),
            own: topic.own(),
            asked: topic.as_asked(false),
            asked_earlier: topic.as_asked(true),
            rarest: topic.rarest(),
            first: topic.first(),
            last: topic.last(),
            symbols: search.reading.symbols().into_iter().map(short_name).collect(),
            wants_number,
            wants_failure: shape::names(&question).any(|word| FAILURES.iter().any(|it| word.starts_with(it))),
            new_thing: topic.of_words(search.reading.new_thing().unwrap_or_default()),
            says_default: question.contains("default"),
        }
    }

    /// What all the lines of a chunk have in common.
    pub fn chunk(&self, found: &Found) -> Features {
        let text = &found.text;
        let evidence = &text.evidence;
        let mut features = Features::default();
        let best = self.all.first().and_then(|best| best.by_subject).map_or(1.0, |(_, score)| score);
        if let Some((place, score)) = found.by_subject {
            features.add("search_score", score);
            features.add("search_share", score / best);
            features.add("search_place", 1.0 / (1.0 + place as f32).sqrt());
        }
        let by_question =
            if self.search.text == self.search.case.question { found.by_subject } else { found.by_question };
        features
            .add("question_place", by_question.map_or(0.0, |(place, _)| 1.0 / (1.0 + place as f32).sqrt()));
        features.add("kind_place", found.by_kind.map_or(0.0, |(place, _)| 1.0 / (1.0 + place as f32).sqrt()));
        features.add(
            "earlier_place",
            found.by_earlier.map_or(0.0, |(place, _)| 1.0 / (1.0 + place as f32).sqrt()),
        );
        features.add("name_worth", found.by_name.map_or(0.0, |(_, worth)| worth));
        features.flag("not_found_by_subject", found.by_subject.is_none());
        let of_file = || self.all.iter().filter(|other| other.text.evidence.path == evidence.path);
        features.add(
            "file_share",
            of_file().filter_map(|other| other.by_subject).map(|(_, score)| score / best).fold(0.0, f32::max),
        );
        features.count("file_chunks", of_file().count());
        features.flag("defines_named_symbol", found.defines.is_some());
        for (purpose, name) in [
            ("test", "in_test"),
            ("docs", "in_docs"),
            ("example", "in_example"),
            ("config", "in_config"),
            ("generated", "in_generated"),
        ] {
            features.flag(name, evidence.purpose == purpose);
        }
        let path = evidence.path.to_lowercase();
        features.flag(
            "in_changelog",
            ["change", "history", "news", "release", "migrat", "upgrad"]
                .iter()
                .any(|word| path.contains(word)),
        );
        features.flag("in_hidden_folder", path.starts_with('.'));
        features.flag("at_root", !path.contains('/'));
        features.flag("in_contributing", path.contains("contribut"));
        features.flag("in_faq", path.contains("faq") || path.contains("cookbook") || path.contains("recipe"));
        features.flag("in_readme", path.contains("readme"));
        features.flag("in_declarations", path.contains(".d.") || path.ends_with(".pyi"));
        features.flag(
            "in_settings",
            ["default", "setting", "config", "const", "option"].iter().any(|word| path.contains(word)),
        );
        features.flag("in_function", matches!(evidence.kind.as_str(), "function" | "method"));
        features.flag("in_preamble", evidence.kind == "module");
        features.count("chunk_lines", text.lines.len());
        features.add("chunk_words", self.rarity.share(text.in_whole | text.in_path));
        features.add("chunk_asked_words", self.asked.share(text.in_whole | text.in_path));
        features.add("name_asked_words", self.asked.share(text.in_name));
        features.add("name_is_new_thing", self.new_thing.share(text.in_name));
        features.add("name_words", self.rarity.share(text.in_name));
        features.add("name_is_topic", self.search.topic.share_of_name(short_name(&evidence.name)));
        features.add("path_words", self.rarity.share(text.in_path));
        let earlier = &self.search.earlier;
        features.add("earlier_file", earlier.nearness(|entry| entry.path == evidence.path));
        features.add(
            "earlier_definition",
            earlier.nearness(|entry| entry.path == evidence.path && entry.name == evidence.name),
        );
        features
    }

    pub fn line(&self, text: &Text, place: usize, mut features: Features) -> Features {
        self.add_words(text, place, &mut features);
        let line = &text.lines[place];
        features.count("length", line.text.len() / 8);
        features.flag("names_symbol", self.symbols.iter().any(|symbol| shape::has_name(&line.text, symbol)));
        let says_default = line.text.contains("efault") || line.text.contains("DEFAULT");
        features.flag("says_default", says_default);
        features.flag("says_default_as_asked", says_default && self.says_default);
        features.flag("number", shape::has_number(&line.text));
        features.flag("telling_number", shape::has_telling_number(&line.text));
        features.flag("number_as_asked", self.wants_number && shape::has_telling_number(&line.text));
        features.flag(
            "default_with_value",
            says_default && (shape::has_number(&line.text) || !shape::strings(&line.text).is_empty()),
        );
        if text.is_prose {
            features.flag("heading", line.heading.is_some());
            features.flag("example", line.is_example);
            features.flag("item", shape::item(&line.text).is_some());
            features.flag("link", line.text.contains("](") || line.text.contains("http"));
            features.flag("inline_code", line.text.contains('`'));
            features.flag("leads_to_example", text.passage(place).any(|at| text.lines[at].is_example));
            features.flag("opens_section", line.parent.is_some_and(|heading| place - heading <= 3));
        } else if line.is_comment {
            features.flag("comment", true);
            features.flag(
                "opens_comment",
                place == 0 || !text.lines[place - 1].is_comment || !text.lines[place - 1].is_quotable(),
            );
            features.flag(
                "comment_tag",
                line.text.contains('@') || line.text.contains(":param") || line.text.contains("<param"),
            );
        } else {
            self.add_code(text, place, &mut features);
        }
        features
    }

    fn add_words(&self, text: &Text, place: usize, features: &mut Features) {
        let line = &text.lines[place];
        let own = line.matched;
        let above = Matched::union(text.ancestors(place).map(|above| text.lines[above].matched));
        let comment = text.matched_in(text.start_of_comment(place)..place);
        let passage = text.matched_in(text.passage(place));
        let near = text.matched_in(place.saturating_sub(4)..place + 5);
        let around = text.in_name | text.in_path | above;
        features.add("line_words", self.rarity.share(own));
        features.add("line_exact_words", self.rarity.share(own.exact()));
        features.add("line_local_words", self.local.share(own));
        features.add("line_count", own.count().min(4.0) / 4.0);
        features.flag("line_has_none", own.is_empty());
        features.add("line_rarest", self.rarest.share(own));
        features.add("line_first", self.first.share(own));
        features.add("line_last", self.last.share(own));
        features.flag("line_pair", own.count() > 1.0 && self.search.topic.has_pair(&line.text));
        features.add("line_adds", self.rarity.share(own | around) - self.rarity.share(around));
        features.add("line_in_context", self.rarity.share(own | around));
        features.add("above_words", self.rarity.share(above));
        features.add("comment_words", self.rarity.share(comment));
        features.add("passage_words", self.rarity.share(passage));
        features.add("passage_local_words", self.local.share(passage));
        features.add("passage_in_context", self.rarity.share(passage | comment | around).powi(2));
        features.add("near_words", self.local.share(near | around));
        let wide = text.matched_in(place.saturating_sub(8)..place + 10) | around;
        features.add("line_asked_words", self.asked.share(own));
        features.add("passage_asked_words", self.asked.share(passage));
        features.add("passage_exact_asked_words", self.asked.share(passage.exact()));
        features.add("wide_asked_words", self.asked.share(wide));
        features.add("wide_words", self.rarity.share(wide));
        if self.search.earlier.is_followed() {
            let quotes = &self.search.earlier.quotes;
            let named = line.defines.as_deref().or(shape::assignment(&line.text).map(|(name, _)| name));
            features.add("follow_up_line_words", self.own.share(own));
            features.add("follow_up_passage_words", self.own.share(passage));
            features.add("passage_earlier_words", self.asked_earlier.share(passage));
            features.add("wide_earlier_words", self.asked_earlier.share(wide));
            features.flag("quoted_earlier", line.text.len() > 12 && quotes.contains(&line.text));
            features
                .flag("named_earlier", named.is_some_and(|it| it.len() > 4 && shape::has_name(quotes, it)));
        }
    }

    fn add_code(&self, text: &Text, place: usize, features: &mut Features) {
        let (line, topic) = (&text.lines[place], &self.search.topic);
        let code = line.text.as_str();
        let passage = text.passage(place);
        features.flag("code", true);
        features.add("depth", text.ancestors(place).take(4).count() as f32 / 4.0);
        features.flag("condition", shape::is_condition(code));
        features.flag(
            "comparison",
            [" > ", " < ", ">=", "<=", "==", "!="].iter().any(|sign| code.contains(sign)),
        );
        features.flag("failure", shape::is_failure(code));
        let leads_to_failure = (place + 1..passage.end).any(|at| shape::is_failure(&text.lines[at].text));
        features.flag("leads_to_failure", leads_to_failure);
        features
            .flag("failure_as_asked", self.wants_failure && (leads_to_failure || shape::is_failure(code)));
        features.flag("registers", code.to_lowercase().contains("regist"));
        features.add("line_has_new_thing", self.new_thing.share(line.matched));
        features.count("rows_below", rows_below(text, place));
        features.flag("return", shape::first_word(code) == "return");
        features.flag("import", shape::is_import(code));
        features.flag("logs", ["log", "debug", "warn", "print"].iter().any(|word| code.contains(word)));
        features.flag("call", code.contains('('));
        let strings = shape::strings(code);
        features.flag("string", !strings.is_empty());
        features.add("string_words", self.rarity.share(topic.matched(&strings.join(" "))));
        features.flag(
            "passage_number",
            passage.clone().any(|at| shape::has_telling_number(&text.lines[at].text)),
        );
        if let Some(name) = &line.defines {
            let end = text.end_of_block(place);
            features.flag("signature", true);
            features
                .flag("signature_of_type", name.starts_with(char::is_uppercase) && !code.contains("func "));
            features.flag(
                "signature_of_interface",
                ["interface ", "trait ", "abstract "].iter().any(|word| code.contains(word)),
            );
            features.flag(
                "signature_of_accessor",
                ["get", "set", "with"].iter().any(|verb| name.to_lowercase().starts_with(verb)),
            );
            features.add("signature_words", self.rarity.share(topic.matched(name)));
            features.add("signature_is_topic", topic.share_of_name(name));
            features.add("body_words", self.rarity.share(text.matched_in(text.start_of_comment(place)..end)));
            features.count("body_lines", end - place);
        } else if let Some((name, value)) = shape::assignment(code) {
            let is_literal = shape::has_number(value)
                || shape::has_truth_value(value)
                || !shape::strings(value).is_empty();
            let named = self.rarity.share(topic.matched(name));
            features.flag("assignment", true);
            features.flag(
                "assigns_constant",
                shape::is_constant(name) || matches!(shape::first_word(code), "const" | "static" | "define"),
            );
            features.flag("assigns_literal", is_literal);
            features.flag("assigns_bare_literal", is_literal && !value.contains('('));
            features.flag(
                "assigns_namesake",
                shape::names(value).any(|other| other.eq_ignore_ascii_case(name.trim_start_matches('_'))),
            );
            features.flag(
                "assigns_nothing",
                matches!(shape::first_word(value), "None" | "null" | "nil" | "undefined"),
            );
            features.add("assigned_words", named);
            features.add("assigned_is_topic", topic.share_of_name(name));
            features.add("assigned_literal_words", named * f32::from(is_literal));
        }
    }
}

/// How many lines directly under a line end in a comma, as the rows of a table and the variants of an enum do.
fn rows_below(text: &Text, place: usize) -> usize {
    let below = text.lines[place + 1..].iter().take(12);
    below.filter(|line| line.parent == Some(place) && line.text.ends_with(',')).count()
}
