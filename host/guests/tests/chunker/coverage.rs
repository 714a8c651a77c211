//! Whatever the text, the chunks cover it and the outline stays small.

use std::collections::HashSet;

use inquest_contract::chunking::{Outline, SourceFile};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{LANGUAGES, fixture, outline};

pub fn check(outline: &Outline, file: &SourceFile) {
    let path = &file.path;
    let count = u32::try_from(file.text.lines().count()).unwrap();
    let mut next = 1;
    for chunk in &outline.chunks {
        assert!(
            chunk.start_line == next && chunk.end_line >= next,
            "{path}: {chunk:?} should start at {next}"
        );
        next = chunk.end_line + 1;
    }
    assert_eq!(next - 1, count, "{path}: the chunks should end at the last line");
    for it in &outline.definitions {
        assert!(1 <= it.line && it.line <= it.end_line && it.end_line <= count, "{path}: {it:?}");
        assert!(!it.name.is_empty() && it.qualified_name.ends_with(&it.name), "{path}: {it:?}");
    }
    let mut seen = HashSet::new();
    for it in &outline.references {
        assert!(
            (1..=count).contains(&it.line) && seen.insert((it.line, &it.kind, &it.name)),
            "{path}: {it:?}"
        );
    }
    assert!(outline.imports.iter().all(|import| (1..=count).contains(&import.line)), "{path}");
}

fn extensions() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|(extension, _)| *extension).chain(["txt"])
}

const SCRAPS: &[&str] = &[
    "", "\n", "\n\n", "{", "}", "(", ")", "\"", "/*", "*/", "#", "// é\n", "🛒", "\0", "\r", "\t", "end\n",
    "===\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_files_are_covered(
        (extension, _) in select(LANGUAGES),
        edits in prop::collection::vec((any::<Index>(), 0..40usize, select(SCRAPS)), 0..8),
        joined_lines in 0..30usize,
        copies in 1..4usize,
    ) {
        let mut text = fixture(extension).repeat(copies);
        for (at, length, scrap) in edits {
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), scrap);
        }
        outline(extension, &text.replacen('\n', " ", joined_lines.saturating_sub(15)));
    }
}

#[test]
fn an_empty_file_has_no_chunks_and_a_blank_one_has_one() {
    for extension in extensions() {
        assert!(outline(extension, "").chunks.is_empty());
        for blank in ["\n", " ", "\n\n \n", &"\n".repeat(500)] {
            assert_eq!(outline(extension, blank).chunks.len(), 1, "{extension}");
        }
    }
}

#[test]
fn a_file_in_the_wrong_language_is_covered() {
    for extension in extensions() {
        for written_in in ["py", "cpp", "md"] {
            assert!(!outline(extension, fixture(written_in).trim_end()).chunks.is_empty());
        }
    }
}

#[test]
fn ten_thousand_nested_brackets_leave_the_rest_of_the_file_readable() {
    let nest = format!("{}1{}", "(".repeat(10_000), ")".repeat(10_000));
    for extension in extensions() {
        assert!(!outline(extension, &format!("x = {nest};\n")).chunks.is_empty());
    }
    let found = outline("py", &format!("x = {nest}\n\ndef after():\n    pass\n"));
    assert_eq!(found.chunks.last().unwrap().name, "after");
}

#[test]
fn deep_nesting_of_any_construct_gives_a_bounded_outline() {
    for (extension, before, open, close) in [
        ("js", "", "function f() {\n", "}\n"),
        ("rs", "", "mod m {\n", "}\n"),
        ("rs", "", "items! { struct S;\n", "}\n"),
        ("rs", "use ", "a::{b,\n", "}"),
        ("cpp", "", "namespace n {\n", "}\n"),
        ("py", "x: ", "a.b[", "]"),
        ("md", "", "> ", ""),
        ("md", "", "- ", ""),
    ] {
        let found = outline(extension, &format!("{before}{}x{};\n", open.repeat(3000), close.repeat(3000)));
        assert!(found.definitions.len() < 50 && found.imports.len() < 50, "{open}");
    }
}

#[test]
fn thousands_of_functions_on_one_line_give_a_bounded_outline() {
    let line: String = (0..5000).map(|n| format!("function f{n}(){{g{n}(require('m{n}'))}}")).collect();
    let found = outline("js", &format!("{line}\nfunction after() {{\n}}\n"));
    assert_eq!(found.chunks.len(), 2);
    assert_eq!((found.definitions.len(), found.references.len(), found.imports.len()), (65, 64, 64));
    assert_eq!(found.definitions.last().unwrap().name, "after");
}

#[test]
fn long_names_and_docs_are_cut_between_characters() {
    let found =
        outline("py", &format!("def x{}():\n    \"\"\"a{}\"\"\"\n", "é".repeat(5000), "🛒".repeat(5000)));
    assert_eq!((found.chunks[0].name.len(), found.chunks[0].doc.len()), (199, 1997));
}
