//! The words that a question is about, and how much of them a piece of text has.

use std::cell::RefCell;

use inquest_sdk::{CaseFile, Reading, words};
use rustc_hash::FxHashMap;

/// The rarest words of a longer question stand for it.
const MOST_WORDS: usize = 16;
/// With the words of the question that are not its subject's, which come after those.
const ALL_WORDS: usize = 24;
/// How surely a word of code means a word of the question that it starts, as `auth` does, or that it holds, as
/// `livereload` does.
const SHORTENED: f32 = 0.5;
const RUN_TOGETHER: f32 = 0.7;

/// For each word of the topic, from 0 to 1, how surely a text has it.
#[derive(Clone, Copy, Default)]
pub struct Matched([f32; ALL_WORDS]);

impl std::ops::BitOr for Matched {
    type Output = Self;

    fn bitor(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = own.max(other));
        self
    }
}

impl Matched {
    pub fn union(all: impl IntoIterator<Item = Self>) -> Self {
        all.into_iter().fold(Self::default(), |all, next| all | next)
    }

    pub fn is_empty(&self) -> bool {
        self.0[..MOST_WORDS] == [0.0; MOST_WORDS]
    }

    /// How many of the words it has.
    pub fn count(&self) -> f32 {
        self.0[..MOST_WORDS].iter().sum()
    }

    /// Without the words that it has only in another form.
    pub fn exact(self) -> Self {
        Self(self.0.map(f32::floor))
    }
}

struct Word {
    lowercase: String,
    term: String,
    variants: Vec<(String, f32)>,
    weight: f32,
    /// How much it says in any repository.
    emphasis: f32,
    is_absent: bool,
    /// Whether it was carried over from an earlier question.
    is_earlier: bool,
}

impl Word {
    fn is_everyday(&self) -> bool {
        Reading::is_everyday_term(&self.term)
    }
}

pub struct Topic {
    /// In the order of the question.
    words: Vec<Word>,
    /// The rest of the question and of the one that it follows. The subject is now and then cut too short.
    others: Vec<Word>,
    /// By word of the text, since stemming is costly.
    known: RefCell<FxHashMap<String, Matched>>,
}

/// A weight for each word of the topic. They add up to 1, or are all 0.
pub struct Weights([f32; ALL_WORDS]);

impl Weights {
    fn from(weights: [f32; ALL_WORDS]) -> Self {
        let whole = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self(weights.map(|weight| weight / whole))
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0.0; ALL_WORDS]
    }

    /// The share of the words, by these weights, that a text has.
    pub fn share(&self, matched: Matched) -> f32 {
        self.0.iter().zip(matched.0).map(|(weight, strength)| weight * strength).sum()
    }
}

impl Topic {
    /// `text` is the subject, and `as_asked` the whole questions that it was taken from.
    pub fn new(case: &CaseFile, text: &str, as_asked: &str) -> Self {
        let (reading, asked) = (Reading::new(text), words::terms(&case.question));
        let concepts = &reading.search_terms().concepts;
        let mut weights = Vec::from_iter(case.keywords.iter().map(|keyword| keyword.weight));
        weights.sort_by(|a, b| b.total_cmp(a));
        let lightest = weights.get(MOST_WORDS - 1).copied().unwrap_or(0.0);
        let kept = case.keywords.iter().filter(|keyword| keyword.weight >= lightest).take(MOST_WORDS);
        let words = kept.map(|keyword| {
            let concept = concepts.iter().find(|concept| concept.text == keyword.text);
            Word {
                lowercase: keyword.text.to_lowercase(),
                term: keyword.term.clone(),
                variants: concept.map(|it| [&it.variants[..], &it.related].concat()).unwrap_or_default(),
                weight: keyword.weight as f32,
                emphasis: concept.map_or(1.0, |it| it.emphasis),
                is_absent: keyword.files == 0,
                is_earlier: words::terms(&keyword.text).is_disjoint(&asked),
            }
        });
        let words = Vec::from_iter(words);
        let whole = Reading::new(as_asked);
        let others = whole.search_terms().concepts.iter().filter(|concept| {
            !concept.joined
                && words.iter().all(|word| word.lowercase != concept.word && word.term != concept.term)
        });
        let others = others.take(ALL_WORDS - MOST_WORDS).map(|concept| Word {
            lowercase: concept.word.clone(),
            term: concept.term.clone(),
            variants: [&concept.variants[..], &concept.related].concat(),
            weight: 0.0,
            emphasis: concept.emphasis,
            is_absent: false,
            is_earlier: !asked.contains(&concept.term),
        });
        Self { others: others.collect(), words, known: RefCell::default() }
    }

    /// Each word with its place, those that are not the subject's too.
    fn all_words(&self) -> impl Iterator<Item = (usize, &Word)> {
        self.words.iter().enumerate().chain((MOST_WORDS..).zip(&self.others))
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn matched(&self, text: &str) -> Matched {
        let mut matched = Matched::default();
        words::words(text, |word| matched = matched | self.matched_word(word));
        matched
    }

    /// The share of a name's parts that are words of the topic.
    pub fn share_of_name(&self, name: &str) -> f32 {
        let (mut parts, mut matched) = (0.0_f32, 0.0);
        words::words(name, |word| {
            if !word.compound {
                parts += 1.0;
                matched += self.matched_word(word).count().min(1.0);
            }
        });
        matched / parts.max(1.0)
    }

    /// Whether a text has two neighbouring words of the topic next to each other.
    pub fn has_pair(&self, text: &str) -> bool {
        let (mut last, mut found) = (Matched::default(), false);
        words::words(text, |word| {
            if word.compound || words::is_stop_word(word.text) {
                return;
            }
            let this = self.matched_word(word);
            found |=
                (1..MOST_WORDS).any(|at| last.0[at - 1] * this.0[at] + last.0[at] * this.0[at - 1] > 0.0);
            last = this;
        });
        found
    }

    fn matched_word(&self, word: words::Word<'_>) -> Matched {
        if let Some(known) = self.known.borrow().get(word.text) {
            return *known;
        }
        let (term, lowercase) = (words::term(word), word.text.to_lowercase());
        let mut matched = Matched::default();
        for (place, wanted) in self.all_words() {
            let as_variant = wanted.variants.iter().find(|(variant, _)| *variant == term);
            matched.0[place] = match as_variant {
                _ if term == wanted.term => 1.0,
                Some((_, certainty)) => *certainty,
                None if word.compound || words::is_stop_word(word.text) => 0.0,
                None if wanted.term.len() >= 4 && lowercase.contains(&wanted.term) => RUN_TOGETHER,
                None if lowercase.len() >= 3 && wanted.lowercase.starts_with(&lowercase) => SHORTENED,
                None => 0.0,
            };
        }
        self.known.borrow_mut().insert(word.text.to_owned(), matched);
        matched
    }

    fn weights(&self, weight: impl Fn(usize, &Word) -> f32) -> Weights {
        let mut weights = [0.0; ALL_WORDS];
        for (place, word) in self.words.iter().enumerate() {
            weights[place] = weight(place, word);
        }
        Weights::from(weights)
    }

    /// By emphasis alone, with the words that are not the subject's. Of a follow-up, its own or the earlier ones.
    pub fn as_asked(&self, earlier: bool) -> Weights {
        let mut weights = [0.0; ALL_WORDS];
        for (place, word) in
            self.all_words().filter(|(_, word)| word.is_earlier == earlier && !word.is_absent)
        {
            weights[place] = word.emphasis.powi(2);
        }
        Weights::from(weights)
    }

    /// The share of the words that this repository lacks and most others lack too, as they do "kafka", and the
    /// share that it lacks although they are everyday words, as "choose" is.
    pub fn absent_shares(&self) -> (f32, f32) {
        let share = |is_everyday: bool| {
            let absent = self.words.iter().filter(|word| word.is_absent && word.is_everyday() == is_everyday);
            absent.count() as f32 / self.words.len().max(1) as f32
        };
        (share(false), share(true))
    }

    /// Only the words that few repositories have.
    pub fn uncommon(&self) -> Weights {
        self.weights(|_, word| f32::from(!word.is_everyday()))
    }

    /// By rarity in the repository. The words that it lacks count for nothing, and earlier ones for half.
    pub fn by_rarity(&self) -> Weights {
        self.weights(|_, word| {
            word.weight * f32::from(!word.is_absent) * if word.is_earlier { 0.5 } else { 1.0 }
        })
    }

    /// The same, with the words that the repository lacks.
    pub fn with_absent_words(&self) -> Weights {
        self.weights(|_, word| word.weight)
    }

    /// Only those of its words that a text has.
    pub fn of_words(&self, text: &str) -> Weights {
        let matched = self.matched(text).exact();
        self.weights(|place, word| word.weight * matched.0[place])
    }

    /// Only the words of the question itself.
    pub fn own(&self) -> Weights {
        self.weights(|_, word| word.weight * f32::from(!word.is_absent && !word.is_earlier))
    }

    /// Only the rarest of its own words that the repository has.
    pub fn rarest(&self) -> Weights {
        let present = self.words.iter().filter(|word| !word.is_absent && !word.is_earlier);
        let most = present.map(|word| word.weight).fold(0.0, f32::max);
        self.weights(|_, word| f32::from(word.weight == most))
    }

    /// Only its last word, which in English is most often the noun that the others describe.
    pub fn last(&self) -> Weights {
        let last = self.words.iter().rposition(|word| !word.is_absent && !word.is_earlier);
        self.weights(|place, _| f32::from(Some(place) == last))
    }

    pub fn first(&self) -> Weights {
        let first = self.words.iter().position(|word| !word.is_absent);
        self.weights(|place, _| f32::from(Some(place) == first))
    }

    /// By rarity among these lines, which is what tells them apart.
    pub fn by_rarity_among(&self, lines: impl Iterator<Item = Matched>) -> Weights {
        let (mut counts, mut all) = ([0.0_f32; MOST_WORDS], 1.0_f32);
        for line in lines {
            counts.iter_mut().zip(line.0).for_each(|(count, strength)| *count += strength);
            all += 1.0;
        }
        self.weights(
            |place, _| if counts[place] > 0.0 { (all / (1.0 + counts[place])).ln().max(0.1) } else { 0.0 },
        )
    }
}
