//! Widens a line to as much as a reader needs to understand it.

use std::ops::Range;

use super::lines::Text;
use super::shape;

const LONGEST_STATEMENT: usize = 6;
const BODY_LINES: usize = 4;
const COMMENT_LINES: usize = 2;
const PROSE_LINES: usize = 4;
const EXAMPLE_LINES: usize = 8;

impl Text {
    pub fn passage(&self, line: usize) -> Range<usize> {
        let Range { mut start, mut end } = match () {
            () if self.is_prose => self.prose_around(line),
            () if self.lines[line].is_comment => self.comment_around(line),
            () => self.code_around(line),
        };
        while !self.lines[start].is_quotable() && start < line {
            start += 1;
        }
        while end > line + 1 && self.lines[end - 1].text.is_empty() {
            end -= 1;
        }
        start..end
    }

    /// Its statement, the comment on it, the condition that guards it, and the start of what it opens.
    fn code_around(&self, line: usize) -> Range<usize> {
        let is_near = |above: &usize| line - above <= 2 && self.lines[*above].defines.is_none();
        let is_guard = |above: &usize| {
            shape::is_condition(&self.lines[*above].text) || shape::opened(&self.lines[*above].text) > 0
        };
        let first =
            self.ancestors(line).take_while(|above| is_near(above) && is_guard(above)).last().unwrap_or(line);
        let comment = self.start_of_comment(first);
        let start = if first - comment <= COMMENT_LINES { comment } else { first };

        let mut depth = 0;
        let is_open = |at: &usize| {
            depth += shape::opened(&self.lines[*at].text);
            depth > 0
        };
        let statement =
            line + (line..self.lines.len() - 1).take(LONGEST_STATEMENT - 1).take_while(is_open).count() + 1;
        let body = (statement + BODY_LINES).min(line + LONGEST_STATEMENT + 1).min(self.end_of_block(line));
        start..body.max(statement)
    }

    /// A few lines of its paragraph, and the code that it is about if that follows them.
    fn comment_around(&self, line: usize) -> Range<usize> {
        let is_prose = |at: &usize| self.lines[*at].is_comment && self.lines[*at].is_quotable();
        let start = line - (0..line).rev().take(1).take_while(is_prose).count();
        let end = line + (line..self.lines.len()).take(PROSE_LINES - 1).take_while(is_prose).count().max(1);
        let code = (end..self.lines.len()).take(2).find(|&at| self.lines[at].is_code());
        start..code.map_or(end, |code| code + 1)
    }

    /// Its paragraph or the first under it, and the start of an example that follows.
    fn prose_around(&self, line: usize) -> Range<usize> {
        let is_filled = |at: &usize| !self.lines[*at].text.is_empty();
        let after = |from: usize, most: usize| {
            from + (from..self.lines.len()).take(most).take_while(is_filled).count()
        };
        let next_filled = |from: usize| {
            (from..self.lines.len()).find(is_filled).filter(|&at| self.lines[at].heading.is_none())
        };
        let this = &self.lines[line];
        if this.is_example {
            let is_example = |at: &usize| self.lines[*at].is_example;
            let before = (0..line).rev().take(2).take_while(is_example).count();
            return line - before
                ..line + (line..self.lines.len()).take(PROSE_LINES).take_while(is_example).count();
        }
        if shape::item(&this.text).is_some() {
            let goes_on = |at: &usize| is_filled(at) && shape::item(&self.lines[*at].text).is_none();
            return line..line + 1 + (line + 1..self.lines.len()).take(2).take_while(goes_on).count();
        }
        let start =
            line - (0..line).rev().take(usize::from(this.heading.is_none())).take_while(is_filled).count();
        let mut end = after(line, PROSE_LINES - 1);
        if this.heading.is_some() || this.text.starts_with(".. ") {
            end = next_filled(end).map_or(end, |next| after(next, PROSE_LINES - 1));
        }
        if let Some(example) = next_filled(end).filter(|&at| self.lines[at].is_example) {
            let lines = (example..self.lines.len()).take(EXAMPLE_LINES - 2);
            end = example + lines.take_while(|&at| self.lines[at].is_example || !is_filled(&at)).count();
        }
        start..end.min(start + EXAMPLE_LINES + 2)
    }
}
