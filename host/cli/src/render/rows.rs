//! Lays text out beside a column of labels.

use anstyle::Style;

use crate::terminal::{self, STRONG, paint};

const LABEL_WIDTH: usize = 12;

/// Lines with a column of labels on their left. A label is not repeated.
#[derive(Default)]
pub struct Rows {
    text: String,
    label: String,
}

impl Rows {
    /// The columns to the right of the labels.
    pub fn room() -> usize {
        terminal::width() - LABEL_WIDTH
    }

    /// Adds a line that has been cleaned or painted already.
    pub fn line(&mut self, label: &str, content: &str) {
        let shown = if label == self.label { "" } else { label };
        let padding = LABEL_WIDTH.saturating_sub(textwrap::core::display_width(shown)).max(1);
        self.text += &format!("{}{}{content}\n", paint(STRONG, shown), " ".repeat(padding));
        label.clone_into(&mut self.label);
    }

    pub fn prose(&mut self, label: &str, style: Style, text: &str) {
        for line in terminal::wrap(text, Self::room()).iter().filter(|line| !line.is_empty()) {
            self.line(label, &paint(style, line));
        }
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
        self.label.clear();
    }

    pub fn finish(self) -> String {
        self.text
    }
}
