//! Passes on a reply's text while it is being written, without its thoughts and without any key.

use crate::reply::{THINK_END, THINK_START};
use crate::{Endpoint, dialect};

/// What a listener is told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heard<'a> {
    /// Whole words, which follow those before them.
    Text(&'a str),
    /// The request is being sent again, so the text so far does not count.
    Restart,
}

pub type Listener<'a> = &'a (dyn Fn(Heard<'_>) + Send + Sync);

/// Reads the bytes of one streamed response.
pub(crate) struct LiveText<'a> {
    endpoint: &'a Endpoint,
    listener: Listener<'a>,
    unfinished_line: Vec<u8>,
    /// The end of the text, which may be half of a key or of a tag.
    unfinished_word: String,
    is_thinking: bool,
    pub has_spoken: bool,
}

impl<'a> LiveText<'a> {
    pub fn new(endpoint: &'a Endpoint, listener: Listener<'a>) -> Self {
        Self {
            endpoint,
            listener,
            unfinished_line: Vec::new(),
            unfinished_word: String::new(),
            is_thinking: false,
            has_spoken: false,
        }
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.unfinished_line.extend_from_slice(part);
            if part.ends_with(b"\n") {
                let line = std::mem::take(&mut self.unfinished_line);
                let event = dialect::stream::event(&String::from_utf8_lossy(&line)).unwrap_or_default();
                self.add(dialect::stream::text(&event));
            }
        }
    }

    pub fn end(&mut self) {
        self.receive(b"\n");
        let last = std::mem::take(&mut self.unfinished_word);
        self.say(&last);
    }

    fn add(&mut self, text: &str) {
        // Text with no spaces, as in Chinese, is passed on at each character that no key can hold.
        for part in text.split_inclusive(ends_word) {
            self.unfinished_word += part;
            if part.ends_with(ends_word) {
                let word = std::mem::take(&mut self.unfinished_word);
                self.say(&word);
            }
        }
    }

    fn say(&mut self, mut word: &str) {
        self.is_thinking |= !self.has_spoken && word.starts_with(THINK_START);
        if self.is_thinking {
            let Some((_, after)) = word.split_once(THINK_END) else { return };
            self.is_thinking = false;
            word = after;
        }
        if !word.is_empty() && (self.has_spoken || !word.trim().is_empty()) {
            self.has_spoken = true;
            (self.listener)(Heard::Text(&self.endpoint.scrubber.scrub_distinctive(word)));
        }
    }
}

fn ends_word(character: char) -> bool {
    !character.is_ascii_graphic()
}
