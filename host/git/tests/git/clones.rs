//! Cloning and updating, from local paths and from a server of our own on loopback.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::{fs, thread};

use inquest_git::{Error, Remote};

use crate::repo::*;

fn sync(url: &str, checkout: &Path) -> Result<String, Error> {
    let said = RefCell::new(String::new());
    Remote::parse(url)?.sync(
        checkout,
        None,
        None,
        &|line| said.borrow_mut().extend([line, "\n"]),
        &never_cancelled(),
    )?;
    Ok(said.into_inner())
}

#[track_caller]
fn assert_mirrors(repo: &Repo, revision: &str, checkout: &Path) {
    assert_eq!(repo.git_in(checkout, &["rev-list", "HEAD"]), repo.git(&["rev-list", revision, "--"]));
    assert_eq!(repo.git_in(checkout, &["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn an_update_equals_a_fresh_clone_whatever_upstream_did() {
    let repo = Repo::with_decision("tax.py");
    let checkout = repo.beside("clones/shop");
    assert!(sync(&repo.url(), &checkout).unwrap().starts_with("Cloning"));
    assert_mirrors(&repo, "HEAD", &checkout);
    let check = || {
        fs::write(checkout.join("stray"), "").unwrap();
        assert!(!sync(&repo.url(), &checkout).unwrap().contains("Cloning"));
        assert_mirrors(&repo, "HEAD", &checkout);
    };
    repo.git(&["mv", "tax.py", "vat.py"]);
    repo.change("new.py", "pass", "Add and rename");
    check();
    repo.git(&["reset", "--hard", "HEAD~2"]);
    repo.change("other.py", "pass", "Rewrite history");
    check();
    repo.git(&["checkout", "--orphan", "trunk"]);
    repo.git(&["rm", "-f", "tax.py"]);
    repo.commit("Start again");
    check();
}

#[test]
fn a_reference_may_be_a_branch_a_tag_a_commit_or_lead_to_a_folder() {
    let repo = Repo::new();
    let first = repo.decide("src/tax.py");
    repo.git(&["tag", "-a", "v1", "-m", "One"]);
    repo.git(&["checkout", "-b", "feature/x"]);
    repo.commit("On the branch");
    repo.git(&["checkout", "main"]);
    repo.commit("On main");
    for (reference, revision) in
        [("feature/x", "feature/x"), ("feature/x/src", "feature/x"), ("v1", "v1"), (&first, &first)]
    {
        sync(&format!("{}/tree/{reference}", repo.url()), &repo.beside("clone")).unwrap();
        assert_mirrors(&repo, revision, &repo.beside("clone"));
    }
    let missing = sync(&format!("{}/tree/nope", repo.url()), &repo.beside("clone")).unwrap_err();
    assert!(missing.to_string().contains("no branch or tag `nope`"), "{missing}");
}

#[test]
fn a_shallow_upstream_can_be_cloned() {
    let repo = Repo::with_decision("tax.py");
    let shallow = repo.beside("shallow");
    repo.git(&["clone", "--depth=1", &repo.url(), shallow.to_str().unwrap()]);
    sync(&format!("file://{}", shallow.display()), &repo.beside("clone")).unwrap();
    assert_eq!(repo.git_in(&repo.beside("clone"), &["rev-list", "HEAD"]), repo.git(&["rev-parse", "HEAD"]));
}

#[test]
fn a_failure_leaves_no_clone_and_keeps_an_old_one() {
    let repo = Repo::new();
    let checkout = repo.beside("clones/shop");
    assert!(matches!(sync(&repo.url(), &checkout), Err(Error::EmptyRemote(_))));
    let left: Vec<_> =
        fs::read_dir(repo.beside("clones")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, [".shop.lock"]);

    repo.decide("tax.py");
    sync(&repo.url(), &checkout).unwrap();
    assert!(matches!(sync(&format!("{}-gone", repo.url()), &checkout), Err(Error::Unreachable { .. })));
    assert_mirrors(&repo, "HEAD", &checkout);
}

#[test]
fn what_a_killed_process_left_is_mended_without_touching_a_repository_above() {
    let (repo, above) = (Repo::with_decision("tax.py"), Repo::with_decision("own.py"));
    let checkout = above.root.join("clones/shop");
    above.write("clones/.shop.new/half", "");
    for (file, content) in [(".git/index.lock", ""), (".git/HEAD", "garbage")] {
        sync(&repo.url(), &checkout).unwrap();
        fs::write(checkout.join(file), content).unwrap();
        repo.commit("Move on");
        sync(&repo.url(), &checkout).unwrap();
        assert_mirrors(&repo, "HEAD", &checkout);
    }
    assert_eq!(above.git(&["status", "--porcelain", "--branch"]), "## main\n?? clones/");
}

#[test]
fn a_folder_that_is_not_our_clone_is_left_alone() {
    let (repo, users) = (Repo::with_decision("tax.py"), Repo::with_decision("own.py"));
    assert!(matches!(sync(&repo.url(), &users.root), Err(Error::NotOurClone(_))));
    assert!(users.root.join("own.py").exists());
}

#[test]
fn four_clones_at_once_all_succeed() {
    let repo = Repo::with_decision("tax.py");
    let (url, checkout) = (repo.url(), repo.beside("clone"));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sync(&url, &checkout).unwrap());
        }
    });
    assert_mirrors(&repo, "HEAD", &checkout);
}

/// Serves a repository's files to `user` with the password `p@ss word`. Returns the address.
fn serve(repo: &Repo) -> String {
    repo.git(&["update-server-info"]);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, files) = (listener.local_addr().unwrap().to_string(), repo.root.join(".git"));
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = request.first().and_then(|line| line.split([' ', '?']).nth(1)?.strip_prefix("/shop/"));
            let admitted = request.iter().any(|line| line.ends_with("Basic dXNlcjpwQHNzIHdvcmQ="));
            let (status, body) = match path.and_then(|path| fs::read(files.join(path)).ok()) {
                _ if !admitted => ("401 No\r\nWWW-Authenticate: Basic realm=\"shop\"", Vec::new()),
                Some(body) => ("200 OK", body),
                None => ("404 No", Vec::new()),
            };
            let head =
                format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    address
}

#[test]
fn credentials_are_used_but_never_printed_stored_or_asked_for() {
    let repo = Repo::with_decision("tax.py");
    let (address, checkout) = (serve(&repo), repo.beside("clone"));
    for user_info in ["", "user:wrong-word@"] {
        let refused = sync(&format!("http://{user_info}{address}/shop"), &checkout).unwrap_err();
        assert!(matches!(refused, Error::Unreachable { .. }) && !refused.to_string().contains("wrong-word"));
    }
    let said = sync(&format!("http://user:p%40ss%20word@{address}/shop"), &checkout).unwrap();
    assert_mirrors(&repo, "HEAD", &checkout);
    assert!(!said.contains("word"), "{said}");
    let search = std::process::Command::new("grep").args(["-r", "ss.*word"]).arg(&checkout).output().unwrap();
    assert_eq!(search.status.code(), Some(1), "{}", String::from_utf8_lossy(&search.stdout));
}

#[test]
fn a_name_with_no_password_is_tried_as_a_token_and_then_with_the_users_helper() {
    let repo = Repo::with_decision("tax.py");
    let helper = "!f() { grep -qx username=user && echo 'password=p@ss word'; }; f";
    let variables = [
        ("GIT_CONFIG_COUNT", "1"),
        ("GIT_CONFIG_KEY_0", "credential.helper"),
        ("GIT_CONFIG_VALUE_0", helper),
    ];
    let test = "clones::a_name_with_no_password_is_tried_as_a_token_and_then_with_the_users_helper";
    if !in_environment(test, &variables.map(|(name, value)| (name, value.as_ref()))) {
        return;
    }
    let (address, checkout) = (serve(&repo), repo.beside("clone"));
    let refused = sync(&format!("http://some-token@{address}/shop"), &checkout).unwrap_err();
    assert!(
        matches!(refused, Error::Unreachable { .. }) && !refused.to_string().contains("some-token"),
        "{refused}"
    );
    sync(&format!("http://user@{address}/shop"), &checkout).unwrap();
    assert_mirrors(&repo, "HEAD", &checkout);
}
