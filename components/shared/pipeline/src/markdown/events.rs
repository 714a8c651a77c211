//! Runs the parser, in such a way that links, images, HTML and entities stay the text that they are.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Stands in for each mark that the parser must not act on. It is punctuation, as they are, and means nothing.
const INERT: char = '{';

/// Each event with its place in `text`. Text that follows other text directly is one event.
pub(super) fn read(text: &str) -> Vec<(Event<'static>, Range<usize>)> {
    let masked = mask(text);
    let mut events: Vec<(Event<'static>, Range<usize>)> = Vec::new();
    let mut joined = String::new();
    let mut parsed = Parser::new_ext(&masked, Options::ENABLE_TABLES).into_offset_iter().peekable();
    while let Some((event, mut range)) = parsed.next() {
        let restored =
            |shown: &str, range: &Range<usize>| unmask(shown, &masked[range.clone()], &text[range.clone()]);
        let event = match event {
            Event::Code(code) => Event::Code(restored(&code, &range).into()),
            Event::Text(first) => {
                joined += &restored(&first, &range);
                while let Some((Event::Text(more), place)) =
                    parsed.next_if(|(next, place)| matches!(next, Event::Text(_)) && place.start == range.end)
                {
                    joined += &restored(&more, &place);
                    range.end = place.end;
                }
                Event::Text(std::mem::take(&mut joined).into())
            }
            other => other.into_static(),
        };
        events.push((event, range));
    }
    events
}

/// The places of the text that is not code.
pub(crate) fn stretches_of_prose(text: &str) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut is_in_code = false;
    for (event, range) in read(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_code = true,
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(_) if !is_in_code => stretches.push(range),
            _ => {}
        }
    }
    stretches
}

/// The places of the blocks of code, with their fences.
pub(crate) fn code_blocks(text: &str) -> Vec<Range<usize>> {
    let starts = read(text).into_iter().filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    starts.map(|(_, range)| range).collect()
}

/// A text of the same length. A name such as `__init__` is masked too, since it would be read as strong.
fn mask(text: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut masked = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c: char| !is_in_name(c)) {
        let name = piece.trim_end_matches(|c: char| !is_in_name(c));
        let is_special_name = name.len() > 4 && name.starts_with("__") && name.ends_with("__");
        let is_masked = |c: char| "[<&".contains(c) || (c == '_' && is_special_name);
        masked.extend(piece.chars().map(|c| if is_masked(c) { INERT } else { c }));
    }
    masked
}

/// `shown` is what the parser made of `masked`, which is the mask of `original`.
fn unmask(shown: &str, masked: &str, original: &str) -> String {
    let pairs = masked.chars().zip(original.chars());
    let mut originals = pairs.filter(|(mask, _)| *mask == INERT).map(|(_, original)| original);
    shown.chars().map(|c| if c == INERT { originals.next().unwrap_or(c) } else { c }).collect()
}
