//! Permanent links to a forge.

use inquest_history::Permalinks;

use crate::repo::*;

fn links(repo: &Repo, origin: &str) -> Option<Permalinks> {
    repo.git(&["config", "remote.origin.url", origin]);
    repo.history().permalinks()
}

#[test]
fn each_forge_has_its_own_links() {
    let repo = Repo::new();
    let head = repo.decide("tax.py");
    for (origin, file, commit) in [
        ("git@github.com:a/b.git", "github.com/a/b/blob/@/tax.py#L2-L4", "github.com/a/b/commit/@"),
        (
            "https://u:secret@gitlab.com/a/s/b",
            "gitlab.com/a/s/b/-/blob/@/tax.py#L2-4",
            "gitlab.com/a/s/b/-/commit/@",
        ),
        (
            "https://bitbucket.org/a/b",
            "bitbucket.org/a/b/src/@/tax.py#lines-2:4",
            "bitbucket.org/a/b/commits/@",
        ),
        (
            "ssh://git@codeberg.org:2222/a/b",
            "codeberg.org/a/b/src/commit/@/tax.py#L2-L4",
            "codeberg.org/a/b/commit/@",
        ),
    ] {
        let stored = serde_json::to_string(&links(&repo, origin).unwrap()).unwrap();
        assert!(!stored.contains("secret"));
        let links: Permalinks = serde_json::from_str(&stored).unwrap();
        assert_eq!(links.file("tax.py", 2, 4).unwrap(), format!("https://{}", file.replace('@', &head)));
        assert_eq!(links.commit(&head), format!("https://{}", commit.replace('@', &head)));
    }
}

#[test]
fn an_unknown_or_missing_origin_has_no_links() {
    let repo = Repo::with_decision("tax.py");
    assert!(repo.history().permalinks().is_none());
    assert!(links(&repo, "https://git.example.com/a/b").is_none());
    assert!(links(&repo, "/srv/b").is_none());
}

#[test]
fn only_a_file_that_equals_the_commit_is_linked() {
    let repo = Repo::with_decision("tax.py");
    let links = links(&repo, "https://github.com/a/b").unwrap();
    repo.write("tax.py", after().replace('\n', "\r\n"));
    assert!(links.file("tax.py", 1, 1).is_some());
    repo.write("tax.py", format!("\n{}", after()));
    repo.write("new.py", BEFORE);
    assert_eq!([links.file("tax.py", 1, 1), links.file("new.py", 1, 1)], [None, None]);
}

#[test]
fn paths_are_escaped_and_start_at_the_top_of_the_repository() {
    let repo = Repo::new();
    let head = repo.decide("docs/a b#ö?.md");
    links(&repo, "https://github.com/a/b").unwrap();
    let link = repo.history_of(&repo.root.join("docs")).permalinks().unwrap().file("a b#ö?.md", 3, 3);
    assert_eq!(
        link.unwrap(),
        format!("https://github.com/a/b/blob/{head}/docs/a%20b%23%C3%B6%3F.md?plain=1#L3")
    );
}
