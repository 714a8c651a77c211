//! Rules for Markdown, of which only the block structure is parsed.

use super::prelude::*;
use crate::prose::Heading;

pub static MARKDOWN: Syntax = Syntax {
    language: || tree_sitter_md::LANGUAGE.into(),
    facts: "",
    rules: &[&[
        ("atx_heading setext_heading", Hook(heading)),
        ("paragraph fenced_code_block indented_code_block html_block block_quote list_item pipe_table", Skip),
    ]],
    names: &[],
};

fn heading(walk: &mut Walk, place: Place) -> Option<()> {
    walk.skip_children();
    let text = walk.text(place.node).trim();
    let level = match place.node.kind() {
        "atx_heading" => text.bytes().take_while(|&byte| byte == b'#').count(),
        _ if text.ends_with('=') => 1,
        _ => 2,
    };
    let title = walk.text(walk.field(place.node, Field::HeadingContent)?).lines().next()?.trim();
    let unclosed = title.trim_end_matches('#');
    let title = if unclosed.ends_with(' ') { unclosed.trim_end() } else { title };
    let rows = walk.rows(place.node);
    walk.found.headings.push(Heading { title, level, rows });
    Some(())
}
