//! The Markdown of an answer, written for a terminal or again as Markdown that can make no link, image or HTML.

use anstyle::Style;
use inquest_pipeline::markdown::{Node, Tag, parse};

use crate::terminal::{self, PLAIN, STRONG, clean};

/// However deep a list is, its text gets this many columns.
const NARROWEST: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Terminal { columns: usize },
    Markdown,
}

pub fn lines(text: &str, columns: usize) -> Vec<String> {
    Medium::Terminal { columns }.blocks(&parse(text))
}

pub fn as_markdown(text: &str) -> String {
    Medium::Markdown.blocks(&parse(text)).join("\n")
}

/// Text as a span of code in Markdown.
pub fn code(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// A run of backticks that is longer than any in `text`.
pub fn ticks(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn is_inline(node: &Node) -> bool {
    match node {
        Node::Element { tag, .. } => matches!(tag, Tag::Emphasis | Tag::Strong),
        other => !matches!(other, Node::Rule | Node::CodeBlock { .. }),
    }
}

fn children_of(node: &Node) -> &[Node] {
    if let Node::Element { children, .. } = node { children } else { &[] }
}

impl Medium {
    fn blocks(self, nodes: &[Node]) -> Vec<String> {
        let mut lines = Vec::new();
        let mut follows_block = false;
        // The text of a tight list's item is in no paragraph.
        for group in nodes.chunk_by(|a, b| is_inline(a) && is_inline(b)) {
            lines.extend(follows_block.then(String::new));
            follows_block = !is_inline(&group[0]);
            lines.extend(if follows_block { self.block(&group[0]) } else { self.paragraph(group, PLAIN) });
        }
        lines
    }

    fn block(self, node: &Node) -> Vec<String> {
        let children = children_of(node);
        match node {
            Node::Rule => {
                vec![if self == Self::Markdown { "---".to_owned() } else { "─".repeat(NARROWEST) }]
            }
            Node::CodeBlock { language, text } if self == Self::Markdown => {
                let fence = ticks(text, 3);
                format!("{fence}{language}\n{text}\n{fence}").lines().map(str::to_owned).collect()
            }
            Node::CodeBlock { text, .. } => clean(text).lines().map(|line| format!("    {line}")).collect(),
            Node::Element { tag: Tag::Heading, .. } if self == Self::Markdown => {
                vec![format!("### {}", self.inline(children, PLAIN).replace('\n', " "))]
            }
            Node::Element { tag: Tag::Heading, .. } => self.paragraph(children, STRONG),
            Node::Element { tag: Tag::Quote, .. } => self.indented(children, "> ", "> "),
            Node::Element { tag: Tag::List, start, .. } => {
                let item = |(place, item)| {
                    let bullet = start.map_or("- ".to_owned(), |start| format!("{}. ", start + place));
                    self.indented(children_of(item), &bullet, &" ".repeat(bullet.len()))
                };
                (0..).zip(children).flat_map(item).collect()
            }
            Node::Element { tag: Tag::Table, .. } => self.table(children),
            _ => self.paragraph(children, PLAIN),
        }
    }

    fn indented(self, nodes: &[Node], first: &str, others: &str) -> Vec<String> {
        let inner = match self {
            Self::Terminal { columns } => {
                Self::Terminal { columns: columns.saturating_sub(first.len()).max(NARROWEST) }
            }
            Self::Markdown => self,
        };
        let starts = [first].into_iter().chain(std::iter::repeat(others));
        starts
            .zip(inner.blocks(nodes))
            .map(|(start, line)| format!("{start}{line}").trim_end().into())
            .collect()
    }

    fn paragraph(self, nodes: &[Node], style: Style) -> Vec<String> {
        let text = self.inline(nodes, style);
        match self {
            Self::Terminal { columns } => terminal::wrap_styled(&text, columns),
            Self::Markdown => text.lines().map(str::to_owned).collect(),
        }
    }

    fn table(self, rows: &[Node]) -> Vec<String> {
        let cells = |row: &Node| {
            Vec::from_iter(children_of(row).iter().map(|cell| self.inline(children_of(cell), PLAIN)))
        };
        let mut rows = Vec::from_iter(rows.iter().map(cells));
        if self != Self::Markdown {
            return terminal::table(&rows).lines().map(str::to_owned).collect();
        }
        if let Some(head) = rows.first() {
            rows.insert(1, vec!["---".to_owned(); head.len()]);
        }
        let line =
            |row: Vec<String>| row.iter().map(|cell| format!("| {} ", cell.replace('|', "\\|"))).collect();
        rows.into_iter().map(line).map(|line: String| line + "|").collect()
    }

    fn inline(self, nodes: &[Node], style: Style) -> String {
        let plain = |text: &str| match self {
            Self::Terminal { .. } => terminal::paint(style, text),
            Self::Markdown => escaped(text),
        };
        let one = |node: &Node| match node {
            Node::Text { text } | Node::CodeBlock { text, .. } => plain(text),
            Node::Code { text } if self == Self::Markdown => code(text),
            Node::Code { text } => plain(&format!("`{text}`")),
            Node::Marker { number: Some(number) } => plain(&format!("[{number}]")),
            Node::Marker { number: None } => plain("[?]"),
            Node::Break | Node::Rule => "\n".to_owned(),
            Node::Element { tag, children, .. } => {
                let (mark, style) =
                    if *tag == Tag::Strong { ("**", style.bold()) } else { ("*", style.italic()) };
                let mark = if self == Self::Markdown { mark } else { "" };
                format!("{mark}{}{mark}", self.inline(children, style))
            }
        };
        nodes.iter().map(one).collect()
    }
}

/// An underscore inside a word means nothing, and is left so that names stay easy to read.
fn escaped(text: &str) -> String {
    let mut written = String::new();
    for (at, c) in text.char_indices() {
        let is_in_word = || {
            text[..at].ends_with(char::is_alphanumeric) && text[at + 1..].starts_with(char::is_alphanumeric)
        };
        if "\\[]<`*~".contains(c) || (c == '_' && !is_in_word()) {
            written.push('\\');
        }
        written.push(c);
    }
    written
}

#[test]
fn a_model_can_write_code_and_no_link_or_html() {
    assert_eq!(as_markdown("So:\n```py\na[0] < b\n```\n<b>"), "So:\n\n```py\na[0] < b\n```\n\n\\<b>");
    let written = as_markdown("See `Vec<T>` [1] ![x](http://a) <img> ` <b>\n_a_ b_c");
    assert_eq!(written, "See `Vec<T>` \\[1\\] !\\[x\\](http://a) \\<img> \\` \\<b>\n*a* b_c");
}

#[test]
fn a_terminal_gets_styles_in_place_of_marks() {
    let text =
        "# Title\nIt is _not_ **so** [1].\n1. one two three four five six\n   - b\n\n```py x=1\na[1]\n```";
    let shown = lines(text, 24).join("\n");
    assert!(shown.contains(&terminal::paint(STRONG, "so")));
    assert_eq!(
        anstream::adapter::strip_str(&shown).to_string(),
        "Title\n\nIt is not so [1].\n\n1. one two three four\n   five six\n   - b\n\n    a[1]"
    );
}
