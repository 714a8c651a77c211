//! Tidies a commit message and judges what kind of commit it announces.

const LONGEST: usize = 4000;

/// The subject, a blank line and the body, without trailers or control characters.
pub fn tidy(raw: &str) -> String {
    let raw = raw.trim();
    let raw = &raw[..raw.floor_char_boundary(LONGEST * 4)];
    let printable: String = raw.chars().filter(|c| !c.is_control() || matches!(c, '\n' | '\t')).collect();
    let mut lines = printable.lines().map(str::trim_end);
    let subject = lines.next().unwrap_or_default();
    let mut body: Vec<&str> = lines.filter(|line| !is_trailer(line)).collect();
    body.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let body = body.join("\n");
    let mut message = match body.trim_matches('\n') {
        "" => subject.to_owned(),
        body => format!("{subject}\n\n{body}"),
    };
    if message.len() > LONGEST {
        message.truncate(message.floor_char_boundary(LONGEST));
        message.push('…');
    }
    message
}

fn is_trailer(line: &str) -> bool {
    let line = line.trim_start();
    let names_people_or_tools = |(key, _): (&str, &str)| {
        let key = key.to_ascii_lowercase();
        let known =
            ["cc", "change-id", "git-svn-id", "piperorigin-revid", "reviewed-on", "fbshipit-source-id"];
        !key.contains(' ') && (key.ends_with("-by") || known.contains(&key.as_str()))
    };
    line.split_once(':').is_some_and(names_people_or_tools)
        || line.starts_with("(cherry picked from commit ")
        || line == "---------"
}

/// Whether the subject announces maintenance, which decides nothing about behaviour.
pub fn is_maintenance(message: &str) -> bool {
    const WORDS: &[&str] = &[
        "annotations",
        "black",
        "bump",
        "cleanup",
        "cleanups",
        "clippy",
        "cosmetic",
        "eslint",
        "flake8",
        "fmt",
        "formatting",
        "gofmt",
        "grammar",
        "lint",
        "linter",
        "linting",
        "lints",
        "mypy",
        "pep8",
        "prettier",
        "pyupgrade",
        "refactor",
        "refactored",
        "refactoring",
        "reformat",
        "reformatted",
        "rename",
        "renamed",
        "ruff",
        "rustfmt",
        "spelling",
        "style",
        "typing",
        "typo",
        "typos",
        "wording",
    ];
    let subject = message.lines().next().unwrap_or_default().to_ascii_lowercase();
    subject.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| WORDS.contains(&word))
}
