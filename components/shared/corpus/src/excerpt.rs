//! Bounds source text by bytes before it is shown, since one line can be a whole file.

use inquest_pipeline::citation::LONGEST_LINE;
use inquest_pipeline::types::Evidence;

const MOST_BYTES: usize = 48 << 10;
/// Each costs a pass over a long line.
const MOST_WORDS: usize = 8;
/// A word that a line has this often tells no part of it from another.
const COMMON: usize = 50;
/// How much is kept before the word that an excerpt is for.
const LEAD_BYTES: usize = 60;

/// Cuts text for one question. The same lines are always cut in the same way, so a quote of them can be checked.
#[derive(Clone, Default)]
pub struct Excerpts {
    /// In lowercase, the longest first.
    words: Vec<String>,
}

impl Excerpts {
    pub fn about(question: &str) -> Self {
        let keywords = inquest_words::keywords(question);
        let mut words: Vec<String> =
            keywords.iter().map(|(word, _)| word.text.to_ascii_lowercase()).collect();
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words.truncate(MOST_WORDS);
        Self { words }
    }

    /// Leaves of a long line the part around the question's rarest word, and drops the lines that do not fit.
    pub fn shorten(&self, content: &mut String, start_line: u32, end_line: &mut u32) {
        if content.len() <= LONGEST_LINE {
            return;
        }
        let mut room = MOST_BYTES;
        let fits = |line: &&str| room.checked_sub(line.len() + 1).inspect(|left| room = *left).is_some();
        let kept: Vec<&str> = content.split('\n').map(|line| self.of_line(line)).take_while(fits).collect();
        *end_line = (*end_line).min(start_line + kept.len() as u32 - 1);
        *content = kept.join("\n");
    }

    pub fn of_evidence(&self, mut evidence: Evidence) -> Evidence {
        if let Some(content) = &mut evidence.content {
            self.shorten(content, evidence.start_line, &mut evidence.end_line);
        }
        evidence
    }

    pub fn of_line<'a>(&self, line: &'a str) -> &'a str {
        if line.len() <= LONGEST_LINE {
            return line;
        }
        let lowercase = line.to_ascii_lowercase();
        let places = self.words.iter().filter_map(|word| {
            let mut places = lowercase.match_indices(word.as_str()).take(COMMON);
            let (first, _) = places.next()?;
            Some((places.count(), first))
        });
        let wanted = places.min_by_key(|(repeats, _)| *repeats).map_or(0, |(_, first)| first);
        let start = line.ceil_char_boundary(wanted.saturating_sub(LEAD_BYTES).min(line.len() - LONGEST_LINE));
        let part = &line[start..line.floor_char_boundary(start + LONGEST_LINE)];
        // It starts with a whole word, if one starts soon.
        let gap = part
            .bytes()
            .take(LEAD_BYTES)
            .position(|byte| byte.is_ascii_punctuation() && byte != b'_' || byte == b' ');
        &part[gap.filter(|_| start > 0).map_or(0, |gap| gap + 1)..]
    }
}

#[test]
fn text_is_cut_around_the_rarest_word_and_then_by_lines() {
    let filler = "parcel(税);".repeat(5_000);
    let line = format!("{filler} Tariff(7); {filler}");
    let excerpts = Excerpts::about("which parcel has a tariff?");
    let part = excerpts.of_line(&line);
    assert!(part.contains("Tariff(7)") && (LONGEST_LINE / 2..=LONGEST_LINE).contains(&part.len()));

    let mut content = [line.as_str(); 40].join("\n");
    let mut end_line = 49;
    excerpts.shorten(&mut content, 10, &mut end_line);
    assert!(content.len() <= MOST_BYTES && content.lines().all(|kept| kept == part));
    assert_eq!(content.lines().count() as u32, end_line - 9);
}
