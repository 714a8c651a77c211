//! A piece of evidence as lines: which are comments, what each lies under, and which words of the topic it has.

use inquest_sdk::{Evidence, Span, short_name};

use super::shape;
use crate::judge::Excerpt;
use crate::topic::{Matched, Topic};

const PROSE: [&str; 7] = ["markdown", "rst", "asciidoc", "org", "latex", "man", "text"];
const WITHOUT_HASH_COMMENTS: [&str; 10] =
    ["c", "cpp", "csharp", "rust", "swift", "javascript", "typescript", "tsx", "objc", "css"];
/// Only generated text has longer lines, and their ends are not read.
const LONGEST_LINE: usize = 600;

pub struct Text {
    pub evidence: Evidence,
    pub lines: Vec<Line>,
    pub is_prose: bool,
    pub in_name: Matched,
    pub in_path: Matched,
    pub in_whole: Matched,
}

pub struct Line {
    /// Trimmed.
    pub text: String,
    pub indent: usize,
    pub is_comment: bool,
    /// Of prose: a heading's depth, from 1.
    pub heading: Option<usize>,
    /// Of prose: whether it is in a block of code.
    pub is_example: bool,
    /// The name that it introduces, if it is the first line of a function or a type.
    pub defines: Option<String>,
    /// The line that opens its block, or its heading.
    pub parent: Option<usize>,
    pub matched: Matched,
}

impl Line {
    /// Whether it has enough letters and digits for the host to accept it as a quote.
    pub fn is_quotable(&self) -> bool {
        self.text.chars().filter(|letter| letter.is_alphanumeric()).nth(2).is_some()
    }

    pub fn is_code(&self) -> bool {
        !self.is_comment && !self.text.is_empty()
    }
}

impl Text {
    pub fn new(evidence: Evidence, topic: &Topic) -> Self {
        let line = |whole: &str| {
            let whole = &whole[..whole.floor_char_boundary(LONGEST_LINE)];
            let blanks = whole.chars().take_while(|letter| letter.is_whitespace());
            Line {
                text: whole.trim().to_owned(),
                indent: blanks.map(|blank| if blank == '\t' { 4 } else { 1 }).sum(),
                is_comment: false,
                heading: None,
                is_example: false,
                defines: None,
                parent: None,
                matched: topic.matched(whole),
            }
        };
        let lines: Vec<Line> = evidence.content.as_deref().unwrap_or_default().lines().map(line).collect();
        let mut text = Self {
            is_prose: PROSE.contains(&evidence.language.as_str()),
            in_name: topic.matched(&evidence.name),
            in_path: topic.matched(&evidence.path),
            in_whole: Matched::union(lines.iter().map(|line| line.matched)),
            evidence,
            lines,
        };
        if text.is_prose {
            text.mark_headings_and_examples();
        } else {
            text.mark_comments();
            text.mark_blocks();
        }
        text
    }

    fn mark_comments(&mut self) {
        let language = self.evidence.language.as_str();
        let has_hash_comments = !WITHOUT_HASH_COMMENTS.contains(&language);
        let (mut in_block, mut in_docstring) = (false, false);
        for line in &mut self.lines {
            let text = line.text.as_str();
            let quotes =
                if matches!(language, "python" | "elixir") { text.matches("\"\"\"").count() } else { 0 };
            let opens_docstring = quotes > 0 && text.trim_start_matches('r').starts_with("\"\"\"");
            let is_marked =
                ["//", "/*", "* ", "*/", "-- "].iter().any(|marker| text.starts_with(marker)) || text == "*";
            line.is_comment = in_block
                || in_docstring
                || opens_docstring
                || is_marked
                || has_hash_comments && text.starts_with('#');
            in_block = (in_block || text.starts_with("/*")) && !text.contains("*/");
            // A lone `"""` may as well close a string that began after some code.
            in_docstring = if in_docstring { quotes == 0 } else { opens_docstring && quotes == 1 };
        }
    }

    fn mark_blocks(&mut self) {
        let is_definition = !matches!(self.evidence.kind.as_str(), "section" | "window" | "module");
        let mut own_name =
            Some(short_name(&self.evidence.name)).filter(|name| is_definition && !name.is_empty());
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (place, line) in self.lines.iter_mut().enumerate().filter(|(_, line)| !line.text.is_empty()) {
            // These go on from a line above, and neither open a block nor end one.
            let is_continuation = line.text == "{"
                || line.text.starts_with(')')
                || line.text.starts_with("#if")
                || line.text.starts_with("#e");
            if !is_continuation {
                open.truncate(open.partition_point(|(_, indent)| *indent < line.indent));
            }
            line.parent = open.last().map(|(parent, _)| *parent);
            if line.is_comment || is_continuation {
                continue;
            }
            line.defines = shape::defined_name(&line.text).map(str::to_owned);
            if let Some(name) = own_name.take_if(|_| !shape::is_attribute(&line.text))
                && shape::has_name(&line.text, name)
            {
                line.defines = Some(name.to_owned());
            }
            open.push((place, line.indent));
        }
        if matches!(self.evidence.language.as_str(), "toml" | "ini") {
            let mut table = None;
            for (place, line) in self.lines.iter_mut().enumerate() {
                if line.indent == 0 && line.text.starts_with('[') {
                    table = Some(place);
                } else {
                    line.parent = line.parent.or(table);
                }
            }
        }
    }

    fn mark_headings_and_examples(&mut self) {
        let is_markdown = self.evidence.language == "markdown";
        let mut in_fence = false;
        let mut open: Vec<(usize, usize)> = Vec::new();
        for place in 0..self.lines.len() {
            let underline = self.lines.get(place + 1).and_then(|next| shape::underline_depth(&next.text));
            let line = &mut self.lines[place];
            let is_fence = line.text.starts_with("```") || is_markdown && line.text.starts_with("~~~");
            line.is_example = in_fence || is_fence || !is_markdown && line.indent >= 4;
            in_fence ^= is_fence;
            let hashes = line.text.len() - line.text.trim_start_matches('#').len();
            line.heading = (hashes > 0)
                .then_some(hashes)
                .or(underline)
                .filter(|_| !line.is_example && line.is_quotable());
            if let Some(depth) = line.heading {
                open.truncate(open.partition_point(|(_, other)| *other < depth));
            }
            line.parent = open.last().map(|(parent, _)| *parent);
            open.extend(line.heading.map(|depth| (place, depth)));
        }
    }

    /// The lines that a line lies under, the nearest first.
    pub fn ancestors(&self, line: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.lines[line].parent, |&parent| self.lines[parent].parent)
    }

    /// The first line of the function or type that holds a line.
    pub fn signature_above(&self, line: usize) -> Option<usize> {
        self.ancestors(line).find(|&above| self.lines[above].defines.is_some())
    }

    /// Where the lines end that lie under a line.
    pub fn end_of_block(&self, line: usize) -> usize {
        let is_outside =
            |at: &usize| !self.lines[*at].text.is_empty() && self.ancestors(*at).all(|above| above != line);
        (line + 1..self.lines.len()).find(is_outside).unwrap_or(self.lines.len())
    }

    /// Where the comment starts that stands directly above a line.
    pub fn start_of_comment(&self, line: usize) -> usize {
        let is_about_it = |above: &&Line| above.is_comment || shape::is_attribute(&above.text);
        line - self.lines[..line].iter().rev().take_while(is_about_it).count()
    }

    pub fn matched_in(&self, lines: std::ops::Range<usize>) -> Matched {
        Matched::union(self.lines.iter().take(lines.end).skip(lines.start).map(|line| line.matched))
    }

    pub fn number(&self, line: usize) -> u32 {
        self.evidence.start_line + line as u32
    }

    pub fn span(&self, lines: &std::ops::Range<usize>) -> Span {
        Span {
            repository: self.evidence.repository.clone(),
            path: self.evidence.path.clone(),
            start_line: self.number(lines.start),
            end_line: self.number(lines.end - 1),
        }
    }

    pub fn excerpt(&self, lines: &std::ops::Range<usize>) -> Excerpt {
        let Span { path, start_line, end_line, .. } = self.span(lines);
        let text = Vec::from_iter(self.lines[lines.clone()].iter().map(|line| line.text.as_str())).join("\n");
        Excerpt { path, start_line, end_line, text }
    }
}
