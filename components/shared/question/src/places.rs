//! Finds the files and lines that a question names, by themselves or in a pasted stack trace.

use inquest_words::is_ideograph;

const LONGEST_PATH_WITH_SPACES: usize = 300;
/// What stands between a path and its line in a Python traceback.
const PYTHON_FRAME: &str = "\", line ";

/// How to tell the name of a file from another word. The index knows the languages, so it supplies this.
pub struct FileNames {
    pub has_known_extension: fn(&str) -> bool,
    /// For a name with no extension, such as `Makefile`.
    pub is_known_name: fn(&str) -> bool,
}

/// Something that is written like a path. It may name no file at all.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub line: Option<u32>,
    /// The name that a frame of a stack trace gives its function.
    pub function: Option<String>,
}

impl Place {
    /// Lists of places are cut to this length.
    pub const MOST: usize = 60;

    pub fn whole_file(path: &str) -> Place {
        Place { path: path.to_owned(), line: None, function: None }
    }
}

pub fn innermost_first(question: &str, known: &FileNames) -> Vec<Place> {
    let mut places = find(question, known);
    // Python prints the innermost frame last, and nearly everything else prints it first.
    if question.contains(PYTHON_FRAME) {
        places.reverse();
    }
    places.truncate(Place::MOST);
    places
}

pub fn file_paths(question: &str, known: &FileNames) -> Vec<String> {
    let paths = find(question, known).into_iter().take(Place::MOST).map(|place| place.path);
    paths.filter(|path| (known.has_known_extension)(path) && !path.contains(' ')).collect()
}

fn find(question: &str, known: &FileNames) -> Vec<Place> {
    let mut found = paths_with_spaces(question, known);
    let mut rest = question;
    while let Some(start) = rest.find(is_path_character) {
        rest = &rest[start..];
        let before = &question[..question.len() - rest.len()];
        let (written, after) = rest.split_at(rest.find(|c| !is_path_character(c)).unwrap_or(rest.len()));
        let path = written.trim_end_matches('.').replace('\\', "/");
        let is_known_name = path.ends_with("file") && (known.is_known_name)(&path);
        let is_whole_question = written.len() == question.len();
        if path.contains(['/', '.']) || is_known_name || is_whole_question {
            found.push(Place { path, line: line_number(after), function: function_name(before, after) });
        }
        rest = after;
    }
    found
}

/// The whole question, or something that it quotes, may be a path with spaces in it.
fn paths_with_spaces(question: &str, known: &FileNames) -> Vec<Place> {
    let quoted = ['"', '`'].into_iter().flat_map(|quote| question.split(quote).skip(1).step_by(2));
    let is_path = |text: &&str| {
        text.contains([' ', ':'])
            && text.len() < LONGEST_PATH_WITH_SPACES
            && (known.has_known_extension)(text)
    };
    quoted.chain([question]).filter(is_path).map(Place::whole_file).collect()
}

fn is_path_character(c: char) -> bool {
    (c.is_alphanumeric() && !is_ideograph(c)) || "_-./\\+@~".contains(c)
}

/// The name in `", line 12, in NAME` after a path, or in `at Class.NAME (` before it.
fn function_name(before: &str, after: &str) -> Option<String> {
    let ends_name = |c: char| !c.is_alphanumeric() && c != '_';
    let after_path = || after.lines().next()?.split_once(", in ")?.1.split(ends_name).next();
    let before_path = || before.strip_suffix('(')?.trim_end().rsplit(ends_name).next();
    after_path().or_else(before_path).filter(|name| !name.is_empty()).map(str::to_owned)
}

/// The line in what follows a path: `:12`, `", line 12`, `(12,5)`, `:line 12`, ` on line 12` or `#L12`.
fn line_number(after: &str) -> Option<u32> {
    let markers = [PYTHON_FRAME, ":line ", " on line ", ", line ", " line ", ": line ", "#L", ":", "("];
    markers.iter().find_map(|marker| {
        after.strip_prefix(marker)?.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}

#[test]
fn a_python_traceback_gives_its_innermost_frame_first() {
    let known = FileNames { has_known_extension: |path| path.ends_with(".py"), is_known_name: |_| false };
    let trace = "File \"shop/api.py\", line 3, in order\nFile \"shop/tax.py\", line 12, in total";
    let innermost = Place { path: "shop/tax.py".into(), line: Some(12), function: Some("total".into()) };
    assert_eq!(innermost_first(trace, &known)[0], innermost);
    assert_eq!(file_paths(trace, &known), ["shop/api.py", "shop/tax.py"]);
}
