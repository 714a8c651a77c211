//! Says what one trimmed line of code is, by its looks alone.

const MODIFIERS: [&str; 20] = [
    "abstract",
    "async",
    "const",
    "default",
    "export",
    "extern",
    "final",
    "inline",
    "internal",
    "open",
    "override",
    "partial",
    "private",
    "protected",
    "pub",
    "crate",
    "public",
    "sealed",
    "static",
    "unsafe",
];
const DEFINERS: [&str; 15] = [
    "class",
    "def",
    "defp",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "impl",
    "interface",
    "module",
    "record",
    "struct",
    "trait",
    "type",
];
const CONDITIONS: [&str; 14] = [
    "if", "elif", "elsif", "else", "unless", "when", "case", "match", "switch", "while", "guard", "except",
    "catch", "rescue",
];
const FAILURES: [&str; 13] = [
    "raise ",
    "throw ",
    "panic",
    "bail!",
    "Err(",
    "errors.New",
    "Errorf",
    "abort",
    "assert",
    "reject(",
    "Error(",
    "ensure!",
    "exit(",
];

fn in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn names(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|letter| !in_name(letter)).filter(|name| !name.is_empty())
}

pub fn first_word(line: &str) -> &str {
    names(line).next().unwrap_or_default()
}

pub fn has_name(line: &str, name: &str) -> bool {
    names(line).any(|other| other == name.trim_end_matches(['?', '!']))
}

/// A decorator or an annotation.
pub fn is_attribute(line: &str) -> bool {
    line.starts_with("#[")
        || line.starts_with('@') && !line.contains(" = ")
        || line.starts_with('[') && line.ends_with(']')
}

pub fn is_condition(line: &str) -> bool {
    CONDITIONS.contains(&first_word(line))
        || [" if ", " unless ", " ? "].iter().any(|word| line.contains(word))
}

pub fn is_failure(line: &str) -> bool {
    FAILURES.iter().any(|word| line.contains(word))
}

pub fn is_import(line: &str) -> bool {
    matches!(first_word(line), "import" | "from" | "use" | "using" | "include" | "require" | "package")
        || line.contains("require(")
}

/// The name of the function or the type that a line introduces.
pub fn defined_name(line: &str) -> Option<&str> {
    let mut words = names(line).skip_while(|word| MODIFIERS.contains(word));
    let first = words.next().filter(|_| line.starts_with(char::is_alphabetic))?;
    let rest = line.split_once(first)?.1;
    if DEFINERS.contains(&first) && rest.starts_with([' ', '<']) && !rest.starts_with(" =") {
        // A method of Go has its receiver first, and one of Ruby may have `self`.
        let rest =
            rest.strip_prefix(" (").and_then(|rest| rest.split_once(')')).map_or(rest, |(_, rest)| rest);
        return names(rest).find(|name| *name != "self");
    }
    let (before, _) = line.split_once('(')?;
    let is_method = matches!(first_word(line), "public" | "private" | "protected" | "static" | "internal");
    names(before).next_back().filter(|_| is_method && !before.contains('='))
}

/// The name and the value of `name = value`, `name: value` or `#define name value`.
pub fn assignment(line: &str) -> Option<(&str, &str)> {
    if let Some(rest) = line.strip_prefix("#define") {
        return rest.trim().split_once(char::is_whitespace).map(|(name, value)| (name, value.trim()));
    }
    let is_plain =
        |at: &usize| !line[..*at].ends_with(['=', '!', '<', '>']) && !line[at + 1..].starts_with('=');
    let equals = line.match_indices('=').map(|(at, _)| at).find(is_plain);
    let at = equals.or_else(|| line.find(": ")).filter(|_| !CONDITIONS.contains(&first_word(line)))?;
    let left = &line[..at];
    let without_type = left.rsplit_once(": ").map_or(left, |(name, _)| name);
    Some((names(without_type).next_back()?, line[at + 1..].trim_start_matches('>').trim()))
}

pub fn has_number(text: &str) -> bool {
    names(text).any(|name| name.starts_with(|letter: char| letter.is_ascii_digit()))
}

/// A number other than 0 and 1, which are in all code.
pub fn has_telling_number(text: &str) -> bool {
    names(text)
        .any(|name| name.starts_with(|letter: char| letter.is_ascii_digit()) && !matches!(name, "0" | "1"))
}

pub fn has_truth_value(text: &str) -> bool {
    names(text).any(|name| name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false"))
}

/// What stands between quotation marks.
pub fn strings(line: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut rest = line;
    while let Some(start) = rest.find(['"', '\'', '`']) {
        let Some((inside, after)) = rest[start + 1..].split_once(&rest[start..=start]) else { break };
        found.extend(Some(inside).filter(|inside| !inside.is_empty()));
        rest = after;
    }
    found
}

pub fn is_constant(name: &str) -> bool {
    name.len() > 2 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// How many more round and square brackets a line opens than it closes.
pub fn opened(line: &str) -> isize {
    line.matches(['(', '[']).count() as isize - line.matches([')', ']']).count() as isize
}

/// The depth of the heading that a row of one mark underlines.
pub fn underline_depth(line: &str) -> Option<usize> {
    let is_row_of = |mark: &char| line.len() >= 3 && line.chars().all(|letter| letter == *mark);
    ['=', '-', '~', '^', '"'].iter().position(is_row_of).map(|place| place + 1)
}

/// The text of an item of a list in prose, or of a row of a table.
pub fn item(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let numbered = unnumbered.strip_prefix(". ").filter(|_| unnumbered.len() < line.len());
    numbered.or_else(|| ["- ", "* ", "+ ", "| ", "#. "].iter().find_map(|marker| line.strip_prefix(marker)))
}

#[test]
fn names_and_values_are_read_in_several_languages() {
    for line in [
        "def total(self):",
        "pub(crate) fn total<T>() {",
        "func (c *Cart) total() int {",
        "public static int total(int a) {",
    ] {
        assert_eq!(defined_name(line), Some("total"), "{line}");
    }
    assert_eq!(["total(a)", "type = kind", "private int a = total(b);"].map(defined_name), [None; 3]);
    for line in
        ["IDLE = 30", "const IDLE: u32 = 30", "\"IDLE\": 30", "#define IDLE 30", ":IDLE => 30", "IDLE := 30"]
    {
        assert_eq!(assignment(line), Some(("IDLE", "30")), "{line}");
    }
    assert_eq!(assignment("if idle == 30:"), None);
}
