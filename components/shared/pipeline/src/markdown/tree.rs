//! Markdown as a tree of a few kinds of node, none of which can link to or load anything.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag as Parsed};
use serde::{Deserialize, Serialize};

use super::{brackets, events};

/// What is nested deeper joins the element around it, so that no reader of the tree runs out of stack.
const DEEPEST: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Node {
    Text {
        text: String,
    },
    Code {
        text: String,
    },
    /// `[2]`, or `[?]` if it has no number.
    Marker {
        number: Option<u32>,
    },
    Break,
    Rule,
    CodeBlock {
        language: String,
        text: String,
    },
    Element {
        tag: Tag,
        /// The first number of a numbered list.
        #[serde(skip_serializing_if = "Option::is_none")]
        start: Option<u64>,
        children: Vec<Node>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    Paragraph,
    Heading,
    Quote,
    List,
    Item,
    Table,
    /// The first of a table is its head.
    Row,
    Cell,
    Emphasis,
    Strong,
}

pub type Document = Vec<Node>;

/// The body of `POST /api/markdown`.
#[derive(Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Texts {
    pub texts: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Documents {
    /// For each text, its nodes. Each has a `kind`.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Vec<Object>>))]
    pub documents: Vec<Document>,
}

impl Texts {
    pub fn parse(&self) -> Documents {
        Documents { documents: self.texts.iter().map(|text| parse(text)).collect() }
    }
}

pub fn parse(text: &str) -> Document {
    read_children(text, &mut events::read(text).into_iter(), 0)
}

/// What a reader sees of a text: its words and its code, with no emphasis, fences or markers.
pub fn without_marks(text: &str) -> String {
    fn write(nodes: &[Node], written: &mut String) {
        for node in nodes {
            match node {
                Node::Text { text } => *written += text,
                Node::Code { text } => written.extend(["`", text, "`"]),
                Node::CodeBlock { text, .. } => written.extend(["\n", text, "\n"]),
                Node::Marker { .. } | Node::Break | Node::Rule => written.push(' '),
                Node::Element { children, .. } => {
                    written.push(' ');
                    write(children, written);
                    written.push(' ');
                }
            }
        }
    }
    let mut written = String::new();
    write(&parse(text), &mut written);
    written
}

/// Reads up to the end of the element that is open.
fn read_children(
    source: &str,
    events: &mut impl Iterator<Item = (Event<'static>, Range<usize>)>,
    depth: usize,
) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut left_out = 0;
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Parsed::CodeBlock(kind)) => nodes.push(read_code_block(&kind, events)),
            Event::Start(parsed) => match tag_of(&parsed).filter(|_| depth < DEEPEST) {
                Some(tag) => {
                    let start = if let Parsed::List(start) = parsed { start } else { None };
                    let children = read_children(source, events, depth + 1);
                    nodes.push(Node::Element { tag, start, children });
                }
                None => left_out += 1,
            },
            Event::End(_) if left_out == 0 => break,
            Event::End(_) => left_out -= 1,
            Event::Text(_) => add_prose(source, range, &mut nodes),
            Event::Code(text) => nodes.push(Node::Code { text: text.into_string() }),
            Event::SoftBreak | Event::HardBreak => nodes.push(Node::Break),
            Event::Rule => nodes.push(Node::Rule),
            _ => {}
        }
    }
    nodes
}

fn tag_of(parsed: &Parsed) -> Option<Tag> {
    Some(match parsed {
        Parsed::Paragraph => Tag::Paragraph,
        Parsed::Heading { .. } => Tag::Heading,
        Parsed::BlockQuote(_) => Tag::Quote,
        Parsed::List(_) => Tag::List,
        Parsed::Item => Tag::Item,
        Parsed::Table(_) => Tag::Table,
        Parsed::TableHead | Parsed::TableRow => Tag::Row,
        Parsed::TableCell => Tag::Cell,
        Parsed::Emphasis => Tag::Emphasis,
        Parsed::Strong => Tag::Strong,
        _ => return None,
    })
}

fn read_code_block(
    kind: &CodeBlockKind,
    events: &mut impl Iterator<Item = (Event<'static>, Range<usize>)>,
) -> Node {
    let mut text = String::new();
    while let Some((Event::Text(part), _)) = events.next() {
        text += &part;
    }
    let about = if let CodeBlockKind::Fenced(about) = kind { about.as_ref() } else { "" };
    let language = about.chars().take_while(|c| c.is_ascii_alphanumeric() || "+#-".contains(*c)).collect();
    Node::CodeBlock { language, text: text.trim_end_matches('\n').to_owned() }
}

fn add_prose(source: &str, stretch: Range<usize>, nodes: &mut Vec<Node>) {
    let text =
        |range: Range<usize>| (!range.is_empty()).then(|| Node::Text { text: source[range].to_owned() });
    let mut done = stretch.start;
    for run in brackets::runs(source, stretch.clone()) {
        nodes.extend(text(done..run.place.start));
        nodes.extend(run.numbers.into_iter().map(|number| Node::Marker { number }));
        done = run.place.end;
    }
    nodes.extend(text(done..stretch.end));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn outline(nodes: &[Node]) -> String {
        let one = |node: &Node| match node {
            Node::Text { text } => text.clone(),
            Node::Code { text } => format!("Code({text})"),
            Node::Marker { number } => format!("Marker({})", number.unwrap_or(0)),
            Node::Break => "/".to_owned(),
            Node::Rule => "Rule".to_owned(),
            Node::CodeBlock { language, text } => format!("Block({language}: {text})"),
            Node::Element { tag, children, .. } => format!("{tag:?}({})", outline(children)),
        };
        nodes.iter().map(one).collect()
    }

    #[test]
    fn markdown_is_read_and_links_and_html_stay_text() {
        for (text, expected) in [
            ("_not_ ***both***\n\n---", "Paragraph(Emphasis(not) Emphasis(Strong(both)))Rule"),
            ("```python title=\"a.py\"\na[1] < b\n```", "Block(python: a[1] < b)"),
            ("a_b, *args, **kwargs, x/__init__.py", "Paragraph(a_b, *args, **kwargs, x/__init__.py)"),
            ("[a](b) ![c](d) <i> &amp; `{<[&`", "Paragraph([a](b) ![c](d) <i> &amp; Code({<[&))"),
            ("[1]: gone\n\\[2\\] **`a`**[?]", "Paragraph(Marker(1): gone/[2] Strong(Code(a))Marker(0))"),
            ("| a |\n|---|\n| x \\| y[3] |", "Table(Row(Cell(a))Row(Cell(x | yMarker(3))))"),
            ("- a\n  - b", "List(Item(aList(Item(b))))"),
        ] {
            assert_eq!(outline(&parse(text)), expected);
        }
    }

    #[test]
    fn deep_nesting_is_flattened() {
        let shown = outline(&parse(&format!("{}deep", "> ".repeat(5_000))));
        assert_eq!((shown.matches("Quote").count(), shown.contains("deep")), (DEEPEST, true));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_word_is_lost(before in r"[\[\]【】<&*_|#>\\ \n\t1é-]{0,30}", after in r"[\[\]【】<&*_`\\ \n1é.-]{0,30}") {
            let text = format!("{before}\n\nword{after}");
            prop_assert!(without_marks(&text).contains("word"));
        }
    }
}
