//! The docs agree with the commands, and with each other.

use std::path::{Path, PathBuf};

use crate::user::User;

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().unwrap() == "md")
        .chain(["README.md", "CONTRIBUTING.md"].map(|name| root.join(name)));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_command_and_flag_in_the_docs_exists() {
    let (user, mut checked) = (User::new(), 0);
    for (path, text) in pages() {
        for line in text.split("```sh").skip(1).flat_map(|block| block.split("```").next().unwrap().lines()) {
            let words = Vec::from_iter(line.split(['#', '|', '>']).next().unwrap().split_whitespace());
            let starts =
                |&at: &usize| words[at] == "inquest" && (at == 0 || words[at - 1].contains(['=', '&']));
            let Some(at) = (0..words.len()).find(starts) else { continue };
            let has_action = matches!(words[at + 1..], ["plugin" | "edge", ..] | [_, "prune", ..]);
            let depth = if has_action { 2 } else { 1 };
            let help = user.text(&[&words[at + 1..=at + depth], &["--help"]].concat());
            for flag in words[at..].iter().filter(|word| word.starts_with("--")) {
                assert!(help.contains(flag), "{path:?}: {line}");
            }
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn every_link_in_the_docs_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (page, text) in pages() {
        let prose = text.split('`').step_by(2).collect::<String>();
        let targets = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, section) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_section =
                |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == section);
            let leads = if section.is_empty() {
                path.exists()
            } else {
                std::fs::read_to_string(path).is_ok_and(has_section)
            };
            assert!(leads, "{page:?}: {target}");
        }
    }
}
