//! Measures how much of a name the question's words spell.

use inquest_question::Concept;

use crate::files::folded;

/// For each concept, the ways in which a name may spell it.
pub struct Spellings<'a>(Vec<Vec<Spelling<'a>>>);

struct Spelling<'a> {
    text: &'a str,
    weight: f32,
    in_title: bool,
    letter_mask: u64,
}

#[derive(Clone, Copy, Default)]
pub struct Spelt {
    /// Of the name's letters.
    pub share: f32,
    /// Of the words that spell them, and of those among them that are in a title.
    pub weight: f32,
    pub title_weight: f32,
}

/// A bit for each letter of a text, which rules most spellings out without a search.
fn letter_mask(text: &str) -> u64 {
    text.bytes().fold(0, |bits, byte| bits | 1 << (byte % 64))
}

impl<'a> Spellings<'a> {
    pub fn new(concepts: &'a [Concept], weights: &[f32]) -> Self {
        let concepts =
            concepts.iter().zip(weights).filter(|(concept, weight)| !concept.joined || **weight > 0.0);
        let of_concept = concepts.map(|(concept, weight)| {
            let forms = [(concept.word.as_str(), 1.0)].into_iter().chain(concept.terms());
            let spelling = |(text, certainty): (&'a str, f32)| Spelling {
                text,
                weight: certainty * weight,
                in_title: concept.in_title,
                letter_mask: letter_mask(text),
            };
            forms.map(spelling).collect()
        });
        Spellings(of_concept.collect())
    }

    /// Letters are compared and not words, since names such as `debughelpers` run words together.
    pub fn of(&self, name: &str) -> Spelt {
        let mut name = folded(name);
        name.truncate(name.floor_char_boundary(u64::BITS as usize - 1));
        let lacking = !letter_mask(&name);
        let possible =
            |form: &&Spelling| form.letter_mask & lacking == 0 && (form.text.len() >= 3 || form.text == name);
        // One bit for each letter of the name that has been spelt.
        let mut letters = 0u64;
        let mut spelt = Spelt::default();
        for forms in &self.0 {
            let found = forms.iter().filter(possible).find_map(|form| Some((name.find(form.text)?, form)));
            let Some((start, form)) = found else { continue };
            // One or two letters after a stem are taken for its ending, as in "parser".
            let stem_end = start + form.text.len();
            let end = if name.len() - stem_end > 2 { stem_end } else { name.len() };
            let spelt_here = (1 << end) - (1 << start);
            if spelt_here & !letters != 0 {
                spelt.weight += form.weight;
                spelt.title_weight += form.weight * f32::from(form.in_title);
            }
            letters |= spelt_here;
        }
        spelt.share = letters.count_ones() as f32 / name.len().max(1) as f32;
        spelt
    }
}
