//! Reads `CODEOWNERS`, as GitHub and GitLab define it.

use ignore::gitignore::GitignoreBuilder;

use crate::lists::CODEOWNERS;
use crate::source::Source;

const MOST_RULES: usize = 5_000;

/// Those who own any of these files or folders, which are given from the top of the work tree.
pub fn owners(source: &dyn Source, paths: &[String]) -> Vec<String> {
    let text = CODEOWNERS.iter().map(|place| source.read_list(place)).find(|text| !text.is_empty());
    owners_in(&text.unwrap_or_default(), paths)
}

/// The last rule that matches wins. On GitLab that is so within each `[Section]`, which may name default owners.
fn owners_in(text: &str, paths: &[String]) -> Vec<String> {
    let mut sections = vec![vec![Vec::new(); paths.len()]];
    let mut defaults = Vec::new();
    for line in
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).take(MOST_RULES)
    {
        if line.starts_with('[') || line.starts_with("^[") {
            defaults = names(line.rsplit(']').next().unwrap_or_default());
            sections.push(vec![Vec::new(); paths.len()]);
            continue;
        }
        let ends_pattern = |&(at, c): &(usize, char)| c.is_whitespace() && !line[..at].ends_with('\\');
        let (pattern, rest) =
            line.split_at(line.char_indices().find(ends_pattern).map_or(line.len(), |(at, _)| at));
        let named = Some(names(rest)).filter(|named| !named.is_empty()).unwrap_or_else(|| defaults.clone());
        let is_matched = matcher(pattern);
        for (path, owners) in paths.iter().zip(sections.last_mut().into_iter().flatten()) {
            if is_matched(path) {
                owners.clone_from(&named);
            }
        }
    }
    let mut all = Vec::new();
    for owner in sections.into_iter().flatten().flatten() {
        all.extend((!all.contains(&owner)).then_some(owner));
    }
    all
}

fn names(text: &str) -> Vec<String> {
    let words = text.split_whitespace().take_while(|word| !word.starts_with('#'));
    words.filter(|word| word.contains('@')).map(str::to_owned).collect()
}

fn matcher(pattern: &str) -> impl Fn(&str) -> bool {
    let mut builder = GitignoreBuilder::new(".");
    let rule = builder.add_line(None, pattern).ok().and_then(|builder| builder.build().ok());
    // Unlike in .gitignore, `docs/*` leaves out the files of deeper folders.
    let is_shallow = pattern.ends_with("/*");
    move |path| {
        let path = path.trim_start_matches('/');
        rule.as_ref().is_some_and(|rule| {
            if is_shallow { rule.matched(path, false) } else { rule.matched_path_or_any_parents(path, false) }
                .is_ignore()
        })
    }
}

#[test]
fn the_last_rule_of_each_section_wins() {
    let text = "* @all\n/shop/ @ann # and @nobody\ndocs/* @bo\n/shop/free.py\n[Money] @cy\n*.tax\n";
    let of = |path: &str| owners_in(text, &[path.to_owned()]).join(" ");
    let paths = ["a.py", "shop/a/b.py", "docs/a.md", "docs/a/b.md", "shop/free.py", "shop/vat.tax"];
    assert_eq!(paths.map(of), ["@all", "@ann", "@bo", "@all", "", "@ann @cy"]);
}
