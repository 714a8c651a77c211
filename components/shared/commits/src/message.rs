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

/// What a commit's subject says that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Announcement {
    Breaking,
    Added,
    Removed,
    Fixed,
    Changed,
    Reverted,
    Maintenance,
}

impl Announcement {
    /// As `wit/capabilities.wit` has it.
    pub fn name(self) -> &'static str {
        ["breaking", "added", "removed", "fixed", "changed", "reverted", "maintenance"][self as usize]
    }
}

/// Goes by the first word that tells, which may be the prefix of a conventional commit.
pub fn announcement(subject: &str) -> Announcement {
    let lower = subject.to_lowercase();
    if lower.contains("!:") || lower.contains("breaking") {
        return Announcement::Breaking;
    }
    let prefix = lower.split_once(':').map_or("", |(prefix, _)| prefix.split('(').next().unwrap_or(prefix));
    if matches!(prefix, "chore" | "ci" | "build" | "docs" | "doc" | "test" | "tests" | "deps" | "release") {
        return Announcement::Maintenance;
    }
    let told = |word: &str| match word {
        "revert" | "reverts" | "reverted" => Some(Announcement::Reverted),
        _ if is_among(ADDING, word) => Some(Announcement::Added),
        _ if is_among(REMOVING, word) => Some(Announcement::Removed),
        _ if is_among(FIXING, word) => Some(Announcement::Fixed),
        _ => None,
    };
    match lower.split(|c: char| !c.is_alphanumeric() && c != '_').find_map(told) {
        Some(Announcement::Fixed) | None if is_maintenance(subject) => Announcement::Maintenance,
        told => told.unwrap_or(Announcement::Changed),
    }
}

const ADDING: &str = "add adds added adding feat feature implement implements implemented introduce introduces \
    introduced new support supports initial create created allow allows expose";
const REMOVING: &str =
    "remove removes removed removing removal drop drops dropped dropping delete deletes deleted rid kill";
const FIXING: &str = "fix fixes fixed fixing bug bugfix hotfix correct prevent prevents avoid avoids resolve \
    resolves resolved repair regression workaround crash leak race";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn says_removed(subject: &str) -> bool {
    subject.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| is_among(REMOVING, word))
}

/// Whether the subject announces maintenance, which decides nothing about behaviour.
pub fn is_maintenance(subject: &str) -> bool {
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
    let subject = subject.to_ascii_lowercase();
    subject.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| WORDS.contains(&word))
}

#[test]
fn a_subject_announces_what_its_first_telling_word_says() {
    let subjects = [
        "feat!: new cart",
        "cart: drop the cache to fix totals",
        "Fix typo",
        "docs: add a guide",
        "Slow down",
    ];
    let expected = [
        Announcement::Breaking,
        Announcement::Removed,
        Announcement::Maintenance,
        Announcement::Maintenance,
        Announcement::Changed,
    ];
    assert_eq!(subjects.map(announcement), expected);
}
