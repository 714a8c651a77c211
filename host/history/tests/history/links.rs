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

#[test]
fn short_names_of_git_and_of_ssh_lead_to_the_real_host() {
    use std::os::unix::fs::PermissionsExt;
    let repo = Repo::with_decision("tax.py");
    let ssh = repo.root.join("bin/ssh");
    let hosts = "github-work|github.com-home) host=ssh.github.com;; gitlab*) host=gitlab-ssh.example.com;; *) host=$2";
    repo.write(
        "bin/ssh",
        format!("#!/bin/sh\ncase $2 in {hosts};; esac\necho \"user git\"\necho \"hostname $host\"\n"),
    );
    std::fs::set_permissions(&ssh, std::fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", repo.root.join("bin").display(), std::env::var("PATH").unwrap());
    if !in_environment(
        "links::short_names_of_git_and_of_ssh_lead_to_the_real_host",
        &[("PATH", path.as_ref())],
    ) {
        return;
    }
    repo.git(&["config", "url.git@github.com:.insteadOf", "gh:"]);
    repo.git(&["config", "url.https://mirror.example.com/.insteadOf", "https://github.com/"]);
    let on_github = "gh:a/b git@github-work:a/b github-work:a/b.git git@github.com-home:a/b https://github.com/a/b \
        ssh://git@ssh.github.com:443/a/b";
    for origin in on_github.split(' ') {
        assert_eq!(
            links(&repo, origin).expect(origin).commit("1"),
            "https://github.com/a/b/commit/1",
            "{origin}"
        );
    }
    let own = links(&repo, "git@gitlab.example.com:a/b").unwrap();
    assert_eq!(own.commit("1"), "https://gitlab.example.com/a/b/-/commit/1");
}
