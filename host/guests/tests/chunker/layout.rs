//! Where chunks begin and end, and what they are called.

use crate::outline;

fn chunks(extension: &str, text: &str) -> Vec<String> {
    let describe = |chunk: &inquest_contract::chunking::Chunk| {
        format!("{}-{} {} {}", chunk.start_line, chunk.end_line, chunk.kind, chunk.name).trim_end().to_owned()
    };
    outline(extension, text).chunks.iter().map(describe).collect()
}

#[test]
fn a_long_function_is_cut_between_statements_and_keeps_its_name() {
    let statement =
        "    # Why.\n    if ready:\n        send(\n            1,\n        )\n    # Done.\n    wait()\n";
    let text = format!("def run():\n    \"Runs.\"\n{}", statement.repeat(40));
    let found = outline("py", &text).chunks;
    assert!(found.len() >= 3);
    for chunk in &found {
        assert_eq!((&*chunk.name, &*chunk.kind), ("run", "function"));
        assert!((20..100).contains(&(chunk.end_line - chunk.start_line)), "{chunk:?}");
    }
    assert_eq!((&*found[0].doc, &*found[1].doc), ("Runs.", ""));
    for chunk in &found[1..] {
        let first = text.lines().nth(chunk.start_line as usize - 1).unwrap();
        assert!(first.starts_with("    # "), "{chunk:?} starts at {first:?}");
    }
}

#[test]
fn a_function_with_few_but_long_lines_is_cut_too() {
    let text = format!("fn run() {{\n{}}}\n", format!("    say(\"{}\");\n", "x".repeat(1000)).repeat(8));
    assert_eq!(chunks("rs", &text), ["1-5 function run", "6-10 function run"]);
}

#[test]
fn definitions_that_share_a_line_are_all_reported() {
    let text = "function a() {\n} function b() {\n  go();\n} function c() {}\n";
    assert_eq!(chunks("js", text), ["1-2 function a", "3-4 function b"]);
    let names: Vec<_> = outline("js", text).definitions.into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["a", "b", "c"]);
}

#[test]
fn a_syntax_error_spares_the_definitions_around_it() {
    let text = "def before():\n    pass\n\ndef broken():\n    x = = 1 ?\n\ndef after():\n    pass\n";
    assert_eq!(chunks("py", text), ["1-3 function before", "4-6 function broken", "7-8 function after"]);
}

#[test]
fn a_comment_after_code_or_above_a_blank_line_is_no_doc() {
    let found =
        outline("go", "package p\nvar a = 1 // About a.\nfunc f() {\n}\n\n// A banner.\n\nfunc g() {\n}\n");
    assert_eq!(found.chunks.iter().filter(|chunk| chunk.kind == "function").count(), 2);
    assert!(found.chunks.iter().all(|chunk| chunk.doc.is_empty()), "{:?}", found.chunks);
}

#[test]
fn a_large_suite_is_split_into_its_tests() {
    let case = |name: &str| format!("  it('{name}', () => {{\n{}  }});\n", "    check();\n".repeat(20));
    let text = format!("describe('cart', () => {{\n{}{}}});\n", case("adds"), case("removes"));
    assert_eq!(chunks("ts", &text), ["1-23 test cart.adds", "24-46 test cart.removes"]);
}

#[test]
fn a_large_object_is_split_into_its_methods() {
    let method = |name: &str| format!("  {name}() {{\n{}  }},\n", "    work();\n".repeat(20));
    let text = format!("const api = {{\n  retries: 3,\n{}{}}};\n", method("get"), method("put"));
    assert_eq!(chunks("js", &text), ["1-2 constant api", "3-24 method api.get", "25-47 method api.put"]);
}

#[test]
fn overloads_share_a_chunk_and_keep_the_docstring() {
    let text = "@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...\ndef f(a):\n    'Does it.'\n";
    assert_eq!(chunks("py", text), ["1-6 function f"]);
    assert_eq!(outline("py", text).chunks[0].doc, "Does it.");
}

#[test]
fn a_long_comment_is_cut_between_paragraphs() {
    let text = format!("{}//!\n", "//! Words.\n".repeat(22)).repeat(5);
    assert_eq!(chunks("rs", &text), ["1-46 module", "47-115 module"]);
}

#[test]
fn other_text_is_cut_into_windows_at_blank_lines() {
    let text = format!("{}\n", "words\n".repeat(24)).repeat(4);
    assert_eq!(chunks("txt", &text), ["1-50 window", "51-100 window"]);
}
